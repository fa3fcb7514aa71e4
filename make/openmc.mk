# OpenMC's command with our mesh tally inside: see docs/inside-openmc.md.
OPENMC_PREFIX = $(abspath $(OPENMC))
OPENMC_SOURCES = $(wildcard hosts/openmc/*.cpp)
OPENMC_OBJECTS = $(OPENMC_SOURCES:%=$(BUILD)/obj/%.o)
OPENMC_FLAGS_FILE = $(BUILD)/obj/hosts/openmc/flags.txt
OPENMC_FLAGS = $(shell cat $(OPENMC_FLAGS_FILE))
.PHONY: openmc openmc-bench openmc-check openmc-rerun

$(OPENMC_FLAGS_FILE): FORCE
	@mkdir -p $(@D) && hosts/openmc/flags '$(OPENMC_PREFIX)' > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

# libopenmc must see the functions that stand in for its own.
$(OPENMC_OBJECTS): $(OPENMC_FLAGS_FILE)
$(OPENMC_OBJECTS): private TT_CXXFLAGS += -fvisibility=default -DFMT_HEADER_ONLY $(OPENMC_FLAGS)

# The C++ and OpenMP runtimes are OpenMC's, which may be newer than the compiler's.
$(BUILD)/openmc-tracktally: $(OPENMC_OBJECTS) $(BUILD)/obj/core.a
	@echo "  LINK  $@"
	@$(LINK) -L$(OPENMC_PREFIX)/lib -Wl,-rpath,$(OPENMC_PREFIX)/lib -lopenmc \
	    $(if $(filter -DOPENMC_MPI,$(OPENMC_FLAGS)),-lmpi) \
	    $(if $(filter -DOPENMC_DAGMC_ENABLED,$(OPENMC_FLAGS)),-lMOAB) -lstdc++ -ldl $(CORE_LIBS)

openmc: $(BUILD)/openmc-tracktally ## build openmc-tracktally against the OpenMC in OPENMC=PREFIX

OPENMC_PYTHON ?= $(firstword $(wildcard $(OPENMC_PREFIX)/bin/python3) python3)
openmc-bench: openmc ## set the cost of a mesh tally in openmc-tracktally against OpenMC's own
	@$(OPENMC_PYTHON) -B hosts/openmc/cost.py $(OPENMC_PREFIX) $(BUILD)/openmc-tracktally \
	    $(if $(HISTORIES),--histories '$(HISTORIES)') $(OPENMC_BENCH_FLAGS)

openmc-rerun: $(BUILD)/tracktally ## set a tally of saved tracks against a rerun of OPENMC=PREFIX
	@$(OPENMC_PYTHON) -B hosts/openmc/rerun.py $(OPENMC_PREFIX) $(BUILD)/tracktally \
	    $(if $(HISTORIES),--histories '$(HISTORIES)')

FETCHED_OPENMC ?= $(abspath $(BUILD))/openmc-0.16.0
openmc-check: ## lint the hook and test one model, against an OpenMC that micromamba fetches
	@if [ -x $(FETCHED_OPENMC)/bin/openmc ] || micromamba create $(CONDA_FLAGS) \
	    --prefix $(FETCHED_OPENMC) 'openmc=0.16.0=nodagmc_nompi*'; then \
	    $(MAKE) --no-print-directory openmc lint $(BUILD)/tracktally $(BUILD)/tests/test_worked_example \
	        OPENMC=$(FETCHED_OPENMC) FILES='$(OPENMC_SOURCES)' && \
	    export TT_BUILD=$(BUILD) TT_OPENMC=$(FETCHED_OPENMC) TT_OPENMC_PYTHON=$(FETCHED_OPENMC)/bin/python3 && \
	    hosts/openmc/tests/run -k test_fixed_source && $(BUILD)/tests/test_worked_example; \
	else echo "Skipped: micromamba could not install OpenMC."; fi

TEST_SCRIPTS += hosts/openmc/tests/run hosts/openmc/tests/refusals
ifneq ($(OPENMC),)
export TT_OPENMC = $(OPENMC_PREFIX)
export TT_OPENMC_PYTHON = $(OPENMC_PYTHON)
test: openmc
endif

# Without OPENMC, the lint takes the headers that openmc-check fetched, or conda's.
OPENMC_LINT = $(OPENMC_SOURCES:%=$(BUILD)/lint/%.tidy)
ifneq ($(filter lint,$(MAKECMDGOALS)),)
LINTED_OPENMC := $(firstword $(OPENMC_PREFIX) $(foreach place,$(FETCHED_OPENMC) $(CONDA_PREFIX), \
                     $(shell hosts/openmc/flags '$(place)' >/dev/null 2>&1 && echo '$(place)')))
endif
ifneq ($(LINTED_OPENMC),)
$(OPENMC_FLAGS_FILE): OPENMC_PREFIX = $(LINTED_OPENMC)
$(OPENMC_LINT): $(OPENMC_FLAGS_FILE)
# To clang, an unused template of MOAB 5.6 breaks an assertion of Eigen 5.
$(OPENMC_LINT): private LINT_CPPFLAGS += $(OPENMC_FLAGS) -DEIGEN_NO_STATIC_ASSERT
else
$(OPENMC_LINT): $(BUILD)/lint/%.tidy:
	@echo "Left out of clang-tidy for want of OPENMC=PREFIX: $*"
endif
