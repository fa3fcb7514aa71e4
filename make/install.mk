PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
.PHONY: install uninstall dist installcheck

# The pkg-config files need whole paths, and not every shell expands PREFIX=~/folder.
absolute = $(if $(filter /% ~/%,$(firstword $(1))),$(1:~/%=$(HOME)/%),$(CURDIR)/$(1))
prefix = $(call absolute,$(PREFIX))
libdir = $(call absolute,$(LIBDIR))
PROGRAMS = tracktally tracktally-bench
HEADERS = $(wildcard include/*.h)
EXAMPLES = $(wildcard examples/*.*)
MANUAL = $(wildcard docs/*.md)

# The run path lets a caller's program start from any prefix. The flags must suit nvcc too, which
# takes -Xlinker and -l, but not -Wl, -pthread or -fopenmp.
PC_RUN_PATH = $(if $(filter /usr,$(prefix)),,-Xlinker -rpath=$${libdir})
pc_path = $(subst $() ,\\ ,$(subst &,\&,$(1)))
comma = ,
OPENMP_LIBS = $(if $(CC_IS_CLANG),-L$(abspath $(shell $(CC) -print-resource-dir)/../..) -lomp,-lgomp)
plain_libs = $(patsubst -pthread,-lpthread,$(patsubst -fopenmp,$(OPENMP_LIBS),$(1)))
pc_libs = $(subst $(comma), -Xlinker ,$(subst -Wl$(comma),-Xlinker ,$(call plain_libs,$(1))))
PC_VALUES = -e 's|@PREFIX@|$(call pc_path,$(prefix))|' -e 's|@LIBDIR@|$(call pc_path,$(libdir))|' \
            -e 's|@VERSION@|$(VERSION)|' -e 's|@RUN_PATH@|$(PC_RUN_PATH)|' \
            -e 's|@CORE_LIBS@|$(call pc_libs,$(CORE_LIBS))|' \
            -e 's|@IO_LIBS@|$(call pc_libs,$(IO_LIBS))|'

# A CMake project links the CUDA runtime of its own toolkit.
CMAKE_FILES = tracktally-config.cmake tracktally-config-version.cmake
CMAKE_CORE_LIBS = $(filter-out $(CUDA_LIBRARY_FLAGS) -lcudart_static,$(CORE_LIBS))
CUDA_MAJOR = $(if $(filter 1,$(CUDA)),$(shell $(NVCC) --version | sed -n 's/.*release \([0-9]*\).*/\1/p'))
CMAKE_VALUES = -e 's|@VERSION@|$(VERSION)|' -e 's|@MAJOR@|$(MAJOR)|' -e 's|@CUDA_MAJOR@|$(CUDA_MAJOR)|' \
    -e 's|@LIB_TO_PREFIX@|$(subst &,\&,$(shell realpath -m --relative-to="$(DESTDIR)$(libdir)" "$(DESTDIR)$(prefix)"))|' \
    -e 's|@CORE_LIBS@|$(strip $(call plain_libs,$(CMAKE_CORE_LIBS)))|' \
    -e 's|@IO_LIBS@|$(strip $(call plain_libs,$(IO_LIBS)))|'

all: $(PROGRAMS:%=$(BUILD)/%)

install: all ## install the programs, libraries and manual under PREFIX
	install -D -t "$(DESTDIR)$(prefix)/bin" $(PROGRAMS:%=$(BUILD)/%)
	install -D -m 644 -t "$(DESTDIR)$(prefix)/include" $(HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(prefix)/include/tracktally" $(wildcard include/tracktally/*.*h) \
	    hosts/fortran/tracktally.f90 hosts/geant4/geant4.hpp
	install -D -m 644 -t "$(DESTDIR)$(prefix)/share/man/man1" docs/tracktally.1
	install -D -m 644 -t "$(DESTDIR)$(prefix)/share/doc/tracktally" LICENSE $(MANUAL)
	install -D -m 644 -t "$(DESTDIR)$(prefix)/share/doc/tracktally/examples" $(EXAMPLES)
	install -D -m 644 -t "$(DESTDIR)$(prefix)/share/doc/tracktally/examples/geant4" $(wildcard examples/geant4/*.*)
	install -D -m 644 -t "$(DESTDIR)$(libdir)" $(LIBRARIES:%=$(BUILD)/%.a) \
	    $(LIBRARIES:%=$(BUILD)/%.so.$(VERSION))
	cp -Pf $(LIBRARIES:%=$(BUILD)/%.so.$(MAJOR)) $(LIBRARIES:%=$(BUILD)/%.so) "$(DESTDIR)$(libdir)"
	@for name in $(LIBRARIES:lib%=%); do \
	    sed $(PC_VALUES) make/$$name.pc.in | \
	    install -D -m 644 /dev/stdin "$(DESTDIR)$(libdir)/pkgconfig/$$name.pc" || exit; \
	done
	@for name in $(CMAKE_FILES); do \
	    sed $(CMAKE_VALUES) make/cmake/$$name.in | \
	    install -D -m 644 /dev/stdin "$(DESTDIR)$(libdir)/cmake/tracktally/$$name" || exit; \
	done

uninstall: ## remove what install put under PREFIX
	rm -f $(PROGRAMS:%="$(DESTDIR)$(prefix)/bin/%") $(HEADERS:%="$(DESTDIR)$(prefix)/%") \
	    "$(DESTDIR)$(prefix)/share/man/man1/tracktally.1" \
	    $(LIBRARIES:lib%="$(DESTDIR)$(libdir)/pkgconfig/%.pc") \
	    $(foreach type,a so so.$(MAJOR) so.$(VERSION),$(LIBRARIES:%="$(DESTDIR)$(libdir)/%.$(type)"))
	rm -rf "$(DESTDIR)$(prefix)/share/doc/tracktally" "$(DESTDIR)$(prefix)/include/tracktally" \
	    "$(DESTDIR)$(libdir)/cmake/tracktally"

dist: ## pack the last commit into a source archive in the build folder
	@mkdir -p $(BUILD)
	git archive --prefix=tracktally-$(VERSION)/ -o $(BUILD)/tracktally-$(VERSION).tar.gz HEAD

installcheck: dist ## install the last commit from its archive, from git and by pip, and try each
	@tests/check_install.sh $(BUILD)/tracktally-$(VERSION).tar.gz $(CUDA)
