# System packages: installing them, and saying which one is missing.
BUILD_PACKAGES = gcc:cc g++:g++ binutils:objcopy libc6-dev pkg-config:pkg-config librandom123-dev \
                 libhdf5-dev libjansson-dev libcsv-dev libfast-float-dev libbenchmark-dev \
                 gnuplot-nox:gnuplot
# The build goes on without these, and reads no Exodus meshes.
EXODUS_PACKAGES = libnetcdf-dev
MPI_PACKAGES = libopenmpi-dev:mpicc openmpi-bin:mpirun
TEST_PACKAGES = libcmocka-dev python3-numpy python3-h5py
# Ubuntu 22.04 has clang's runtimes in clang itself. VTK, for one test, outweighs all the rest.
CHECK_PACKAGES = clang:clang clang-format:clang-format clang-tidy:clang-tidy libclang-rt-dev:- \
                 libomp-dev mypy shellcheck:shellcheck git:git man-db:man python3-venv \
                 python3-setuptools python3-wheel python3-vtk9 abigail-tools:abidiff \
                 cmake:cmake gfortran:gfortran

# Beside other goals, deps installs only what they need.
OTHER_GOALS = $(filter-out deps,$(MAKECMDGOALS))
PACKAGES = $(BUILD_PACKAGES)
ifneq ($(OTHER_GOALS),bench)
PACKAGES += $(MPI_PACKAGES) $(EXODUS_PACKAGES)
endif
ifneq ($(if $(OTHER_GOALS),$(filter lint fuzz installcheck abi,$(OTHER_GOALS)),everything),)
PACKAGES += $(TEST_PACKAGES) $(CHECK_PACKAGES)
else ifneq ($(filter test sanitize sanitize-threads,$(OTHER_GOALS)),)
PACKAGES += $(TEST_PACKAGES)
endif

.PHONY: deps
deps: ## install missing Debian or Ubuntu packages; beside other goals, only those they need
	@:

# make updates an included file before any goal and then starts again, so every later step and
# every probe in the makefiles sees the new packages. It would do so even under -n.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
ifeq ($(MAKE_RESTARTS)$(findstring n,$(firstword -$(MAKEFLAGS))),)
include $(BUILD)/deps.done
$(BUILD)/deps.done: FORCE
	@make/install-packages $(PACKAGES)
	@mkdir -p $(@D) && touch $@
endif
endif

# $(BUILD)/found/PACKAGE exists once the compiler has found the package's header.
HEADER.librandom123-dev = Random123/philox.h
HEADER.libhdf5-dev = hdf5.h
HEADER.libjansson-dev = jansson.h
HEADER.libcsv-dev = csv.h
HEADER.libfast-float-dev = fast_float/fast_float.h
HEADER.libbenchmark-dev = benchmark/benchmark.h
HEADER.libcmocka-dev = cmocka.h
found = $(1:%=$(BUILD)/found/%)

$(call found,libhdf5-dev): PROBE_FLAGS = $(shell pkg-config --silence-errors --cflags hdf5)
$(call found,libjansson-dev): PROBE_FLAGS = $(shell pkg-config --silence-errors --cflags jansson)
$(BUILD)/found/%:
	@$(CC) $(CPPFLAGS) $(PROBE_FLAGS) -E -x c++ -include $(HEADER.$*) /dev/null >/dev/null 2>&1 || \
	    { echo "Cannot find <$(HEADER.$*)>. Run 'make deps', install $* and g++, or add" \
	           "the header's folder to CPPFLAGS." >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

$(call objects,walk): | $(call found,librandom123-dev)
$(IO_OBJECTS): | $(call found,libhdf5-dev libfast-float-dev)
$(call objects,io/problem): | $(call found,libjansson-dev)
$(filter %.cpp.o,$(call objects,bench bench/*)): | $(call found,libbenchmark-dev)
$(call objects,bench/publish): | $(call found,libcsv-dev)
$(call objects,tests tests/support): | $(call found,libcmocka-dev)
