# The benchmark: see docs/benchmark.md.
STUDY_NAMES = ceilings kernels tallies one_thread tet_setup shares agreement transfer digests voxels mfp \
              histories flux ablation threads collector robustness sparse layout statistics files ranks
.PHONY: bench studies plots readme compare $(STUDY_NAMES)

export TRACKTALLY_MACHINE = $(MACHINE)
COMMIT ?= $(or $(if $(wildcard .git),$(shell git describe --always --dirty 2>/dev/null)),unknown)

BENCH_OBJECTS := $(call objects,bench bench/*)
BENCH_LIBS = -lbenchmark -lcsv
# What a program needs to write results/MACHINE and plots/MACHINE.
REPORT_OBJECTS := $(filter $(foreach part,machine machine_gpu machine_gpu_nocuda table report \
                    process,$(BUILD)/obj/bench/$(part).%),$(BENCH_OBJECTS))

# These objects embed files, so that the installed program needs none.
$(BUILD)/obj/bench/report.c.o: plots/style.gp
$(BUILD)/obj/bench/workloads.c.o: examples/kobayashi3.json
$(BUILD)/obj/bench/publish/readme.c.o: $(wildcard validation/*.gp)
$(call objects,bench/studies): $(wildcard plots/*.gp)
$(BUILD)/obj/bench/schedule.c.o: $(BUILD)/obj/bench/build_notes.txt
$(BUILD)/obj/bench/schedule.c.o: TT_CFLAGS += -Wa,-I$(BUILD)/obj/bench

$(BUILD)/obj/bench/build_notes.txt: FORCE
	@mkdir -p $(@D)
	@printf '%s\t%s\n' c_compiler "$$($(CC) --version | head -n 1)" \
	    c_flags 'with $(CFLAGS) $(TT_HOST_FLAGS)' \
	    $(if $(filter 1,$(CUDA)),cuda_compiler "nvcc $$($(NVCC) --version | sed -n 's/.*, V//p')" \
	    cuda_flags 'with $(NVCCFLAGS) $(filter --fmad% -gencode%,$(TT_NVCCFLAGS))') \
	    commit '$(COMMIT)' > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/tracktally-bench: $(BENCH_OBJECTS) $(INTERNAL_LIBS)
	@echo "  LINK  $@"
	@$(LINK) $(BENCH_LIBS) $(IO_LIBS) $(CORE_LIBS)

$(BUILD)/tests/test_bench: $(filter-out %/main.c.o,$(BENCH_OBJECTS)) | $(BUILD)/tracktally-bench
$(BUILD)/tests/test_bench: TEST_LIBS += $(BENCH_LIBS)

RUN_BENCH = $(BUILD)/tracktally-bench $(if $(WORKLOADS),--workloads '$(WORKLOADS)') \
            $(if $(KERNELS),--kernels '$(KERNELS)') $(if $(HISTORIES),--histories '$(HISTORIES)') \
            $(if $(CASES),--cases '$(CASES)') $(BENCH_FLAGS)

bench: ## measure, check and plot; limit it with WORKLOADS=, KERNELS=, CASES=, STUDIES= or HISTORIES=
studies: ## run the longer studies; each is also a target, such as `make ablation`
bench studies: $(BUILD)/tracktally-bench
	@$(RUN_BENCH) $(or $(STUDIES),$@)
$(STUDY_NAMES): $(BUILD)/tracktally-bench
	@$(RUN_BENCH) $@
studies ranks: $(BUILD)/tracktally

plots: $(BUILD)/tracktally-bench ## redraw the plots and reports from results/, or from MACHINE= alone
	@$< $(BENCH_FLAGS) plots

# The figures lie between two comments in README.md, and link to the report that they came from.
README_MARK = ^<!-- .*make readme
README_MACHINE = $(shell sed -n '/$(README_MARK)/,/$(README_MARK)/s|.*(results/\(.*\)/README.md).*|\1|p' README.md)
readme: $(BUILD)/tracktally-bench ## remake the tables of README.md from results/; MACHINE= picks another
	@$< readme '$(or $(MACHINE),$(README_MACHINE))' > $(BUILD)/figures.md
	@sed -i -e '/$(README_MARK)/,/$(README_MARK)/{/$(README_MARK)/!d}' \
	    -e '/^<!-- From here.*make readme/r $(BUILD)/figures.md' README.md

compare: $(BUILD)/tracktally-bench ## set two result folders, A= and B=, side by side
	@$< compare $(if $(A),'$(A)') $(if $(B),'$(B)')
