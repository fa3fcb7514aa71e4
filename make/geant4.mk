# The Geant4 header, checked from an installed copy. Geant4 is 2.5 GB, so .ci/run leaves this out.
GEANT4_BUILD = $(abspath $(BUILD))/geant4
.PHONY: geant4-check

# conda's Geant4 needs the C++ library that came with it, hence the -L. CMake then takes that folder
# for a system one, and leaves it out of the run path.
geant4-check: ## check and time the Geant4 header against /score/; needs geant4-config on the path
	@command -v geant4-config >/dev/null || \
	    { echo "geant4-config is not on the path. Activate Geant4's environment first." >&2; exit 1; }
	@$(MAKE) -s install PREFIX=$(GEANT4_BUILD)/prefix LIBDIR=$(GEANT4_BUILD)/prefix/lib DESTDIR=
	cmake -S hosts/geant4 -B $(GEANT4_BUILD) -DCMAKE_BUILD_TYPE=Release \
	    -DCMAKE_PREFIX_PATH="$(GEANT4_BUILD)/prefix;$$(geant4-config --prefix)" \
	    -DCMAKE_EXE_LINKER_FLAGS="-L$$(geant4-config --prefix)/lib -Wl,-rpath,$$(geant4-config --prefix)/lib"
	+cmake --build $(GEANT4_BUILD)
	cd $(GEANT4_BUILD) && ./steps && example/flux >flux.log && grep -m 3 ^depth flux.log
	cd $(GEANT4_BUILD) && $(or $(PYTHON),/usr/bin/python3) $(CURDIR)/hosts/geant4/against_score.py

GEANT4_LINT = $(patsubst %,$(BUILD)/lint/%.tidy,$(wildcard hosts/geant4/*.cpp examples/geant4/*.cpp))
ifneq ($(shell command -v geant4-config),)
# Callers include the header by its installed name.
$(BUILD)/lint/include/tracktally/geant4.hpp:
	@mkdir -p $(@D) && ln -sf $(CURDIR)/hosts/geant4/geant4.hpp $@
$(GEANT4_LINT): $(BUILD)/lint/include/tracktally/geant4.hpp
$(GEANT4_LINT): private LINT_CPPFLAGS += -I$(BUILD)/lint/include \
    $(patsubst -I%,-isystem %,$(filter -I%,$(shell geant4-config --cflags)))
else
$(GEANT4_LINT):
	@echo "Left out of clang-tidy for want of Geant4: $(@:$(BUILD)/lint/%.tidy=%)"
endif
