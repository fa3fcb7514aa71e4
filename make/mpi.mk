# MPI is linked into a twin of the command, to which the command hands over under mpirun.
MPICC ?= mpicc
MPI ?= $(shell $(MPICC) -E -x c -include mpi.h /dev/null >/dev/null 2>&1 && echo 1 || echo 0)
MPI := $(MPI)
MPI_SOURCE = cli/ranks/mpi/ranks.c

ifeq ($(MPI),1)
MPI_FLAGS = $(wordlist 2,999,$(shell $(MPICC) -show))
MPI_CPPFLAGS = $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_FLAGS)))
$(BUILD)/obj/$(MPI_SOURCE).o: TT_CPPFLAGS += $(MPI_CPPFLAGS)
$(BUILD)/lint/$(MPI_SOURCE).tidy: LINT_CPPFLAGS += $(MPI_CPPFLAGS)

$(BUILD)/tracktally-mpi: $(filter-out %/ranks/single.c.o,$(CLI_OBJECTS)) \
                         $(BUILD)/obj/$(MPI_SOURCE).o $(INTERNAL_LIBS)
	@echo "  LINK  $@"
	@$(LINK) $(CLI_LIBS) $(IO_LIBS) $(CORE_LIBS) $(filter-out -I%,$(MPI_FLAGS))

PROGRAMS += tracktally-mpi
mpi-twin: $(BUILD)/tracktally-mpi
else
$(BUILD)/lint/$(MPI_SOURCE).tidy:
	@echo "Left out of clang-tidy for want of MPI: $(MPI_SOURCE)"

# A twin from an earlier build would go stale.
mpi-twin:
	@rm -f $(BUILD)/tracktally-mpi
endif

.PHONY: mpi-twin
$(BUILD)/tracktally: | mpi-twin
