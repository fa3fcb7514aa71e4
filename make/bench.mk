# The benchmark: see docs/benchmark.md.
export TRACKTALLY_MACHINE = $(MACHINE)

# What a program needs to write results/MACHINE and plots/MACHINE.
REPORT_OBJECTS := $(filter $(foreach part,machine machine_gpu machine_gpu_nocuda table report \
                    process,$(BUILD)/obj/bench/$(part).%),$(call objects,bench))
$(BUILD)/obj/bench/report.c.o: plots/style.gp
