.PHONY: help
help: ## list the targets and settings
	@echo "Targets:"
	@awk -F ':.*## ' '/^[a-z][a-z -]*:.*## / { printf "  %-17s%s\n", $$1, $$2 }' \
	    Makefile $(sort $(wildcard make/*.mk))
	@echo "Settings, with their values here:"
	@printf '  %-26s%s\n' \
	    'CUDA=$(CUDA)' '0 builds without the CUDA toolkit' \
	    'MPI=$(MPI)' '0 builds without MPI; MPICC names its compiler wrapper' \
	    'GPUS=$(if $(GPUS),"$(GPUS)")' 'compute capabilities to build for; common is $(COMMON_GPUS)' \
	    'BUILD=$(BUILD)' 'the build folder' \
	    'CFLAGS="$(CFLAGS)"' 'likewise CC, CXX, NVCC, CPPFLAGS, NVCCFLAGS and LDFLAGS' \
	    'WERROR=$(WERROR)' '-Werror makes compiler warnings errors' \
	    'PREFIX=$(PREFIX)' 'where to install; also DESTDIR and LIBDIR'
