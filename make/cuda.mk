# The CUDA toolkit, and the GPUs to build for. The Makefile reads this before its rules.
OLDEST_CUDA = 12.0
OLDEST_GPU = 70
COMMON_GPUS = 75 80 86 90

# Said once, by the make that the user started.
note = $(if $(MAKE_RESTARTS)$(filter-out 0,$(MAKELEVEL)),,$(info $(1)))

NVCC ?= $(or $(shell command -v nvcc),$(wildcard /usr/local/cuda/bin/nvcc))
NVCC := $(NVCC)
ifndef CUDA
NVCC_RELEASE := $(if $(NVCC),$(shell $(NVCC) --version | sed -n 's/.*release \([0-9.]*\).*/\1/p'))
CUDA := $(if $(NVCC),$(shell printf '%s\n' $(OLDEST_CUDA) $(NVCC_RELEASE) | sort -CV && echo 1 || echo 0),0)
ifeq ($(CUDA)$(if $(NVCC),+nvcc),0+nvcc)
$(call note,Building without the GPU kernels: they need CUDA $(OLDEST_CUDA) and $(NVCC) is $(NVCC_RELEASE).)
endif
endif

ifeq ($(CUDA),1)
ifeq ($(NVCC),)
$(error CUDA=1 needs nvcc: put it on the PATH, or name it with NVCC=)
endif
# Every packager lays the toolkit out in another way, and tells nvcc.
CUDA_LIBRARY_FLAGS := $(shell $(NVCC) --dryrun -x cu -c /dev/null 2>&1 | \
    sed -n 's/^.. LIBRARIES=//p' | xargs -n 1 | sed -n '/stubs$$/d; s/^-L//p' | xargs -r realpath -qe | sed 's/^/-L/')

GPUS_HERE := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | \
                     sed -n 's/^\([0-9]*\)\.\([0-9]\)$$/\1\2/p' | sort -nu)
# The newest target of nvcc's that a GPU can run: its driver translates code for an older one.
target_for = $(shell $(NVCC) --list-gpu-code | sed 's/sm_//' | sort -n | \
                     awk '$$1 >= $(OLDEST_GPU) && $$1 <= $(1) { best = $$1 } END { print best }')
ifndef GPUS
$(foreach gpu,$(GPUS_HERE),$(if $(call target_for,$(gpu)),, \
    $(call note,A GPU here (sm_$(gpu)) is too old for this nvcc or for the kernels: the CPU will do its work.)))
GPUS := $(strip $(foreach gpu,$(GPUS_HERE),$(call target_for,$(gpu))))
endif
# With no GPU to build for, machine code would be a guess that nearly doubles nvcc's time.
NATIVE_TARGETS := $(shell printf '%s\n' $(subst .,,$(GPUS:common=$(COMMON_GPUS))) | sort -Vu)
CUDA_TARGETS := $(or $(NATIVE_TARGETS),$(firstword $(COMMON_GPUS)))
CUDA_ARCH := $(or $(foreach gpu,$(NATIVE_TARGETS),-gencode=arch=compute_$(gpu),code=sm_$(gpu)),-DTT_PTX_ONLY=1) \
             -gencode=arch=compute_$(lastword $(CUDA_TARGETS)),code=compute_$(lastword $(CUDA_TARGETS))
CUDA_SETTINGS = $(NVCC) $(CUDA_ARCH)
endif

.PHONY: oldest-cuda
OLDEST_TOOLKIT ?= $(abspath $(BUILD))/cuda-$(OLDEST_CUDA)
CONDA_FLAGS = --quiet --yes --override-channels -c conda-forge
# Of cuRAND, only a header is read, which is not tied to a toolkit's release.
$(OLDEST_TOOLKIT)/bin/nvcc:
	micromamba create $(CONDA_FLAGS) --prefix $(OLDEST_TOOLKIT)-curand --no-deps libcurand-dev=10.3.2
	micromamba create $(CONDA_FLAGS) --prefix $(OLDEST_TOOLKIT) \
	    cuda-version=$(OLDEST_CUDA) cuda-nvcc cuda-cudart-dev cuda-cudart-static cuda-cccl
# As on a user's machine, warnings pass: an old nvcc has false ones. It also refuses a newer gcc
# than the one that comes with it.
oldest-cuda: export NVCC_APPEND_FLAGS = \
    -ccbin $(OLDEST_TOOLKIT)/bin/$(shell uname -m)-conda-linux-gnu-g++ \
    -I$(shell echo $(OLDEST_TOOLKIT)-curand/targets/*/include)
oldest-cuda: $(OLDEST_TOOLKIT)/bin/nvcc ## build with the oldest CUDA toolkit, which micromamba fetches
	@$(MAKE) --no-print-directory all examples CUDA=1 NVCC=$< BUILD=$(BUILD)/oldest WERROR= \
	    GPUS=$(OLDEST_GPU)

TEST_SCRIPTS += tests/build_settings.sh
