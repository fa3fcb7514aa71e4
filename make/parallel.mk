# One goal builds on all cores; -j on the command line overrides that. Several goals, as in
# `make clean all` or `make test bench`, must not overlap, so they run one job at a time.
ifeq ($(word 2,$(filter-out deps,$(MAKECMDGOALS)))$(filter-out 0,$(MAKELEVEL)),)
MAKEFLAGS += -j$(shell nproc)
endif
