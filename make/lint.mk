# Each file that passes leaves a stamp, so only what has changed is checked again.
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
MYPY ?= mypy
SHELLCHECK ?= shellcheck
CUDA_HOME ?= $(abspath $(dir $(realpath $(NVCC)))..)
.PHONY: lint

ifneq ($(filter lint,$(MAKECMDGOALS)),)
MAKEFLAGS += --keep-going
FILES ?= $(shell find * .ci \( -path 'build' -o -path 'build-*' -o -path '$(BUILD)' -o -path '*/.*' \
                 -o -name '*venv' \) -prune -o -type f -print)
LINT_FILES := $(patsubst $(CURDIR)/%,%,$(abspath $(FILES)))
LINT_SCRIPTS := $(shell awk 'FNR == 1 && /^.!\/bin\/(ba)?sh/ { print FILENAME } { nextfile }' \
                        $(LINT_FILES) </dev/null)
endif
LINT_PYTHON = $(filter %.py,$(LINT_FILES))
LINT_CUDA = $(filter %.cu,$(LINT_FILES))
LINT_FORMATTED = $(filter %.c %.h %.cpp %.hpp %.cu %.cuh,$(LINT_FILES))
LINT_COMPILED = $(if $(filter 1,$(CUDA)),$(LINT_CUDA)) $(filter %.cpp %.c,$(LINT_FILES))

# Other makefiles add to LINT_CPPFLAGS, for all files or for one $(BUILD)/lint/FILE.tidy.
TIDY_FLAGS = $(TT_CPPFLAGS) $(IO_CPPFLAGS) $(LINT_CPPFLAGS) $(CPPFLAGS)
TIDY_FLAGS.c = -std=c11 -fopenmp
TIDY_FLAGS.cpp = -std=c++17 -fopenmp
# clang reads the toolkit's own headers, bar the texture functions, which it has wrong since CUDA 12.
TIDY_FLAGS.cu = -std=c++17 -x cuda --cuda-host-only --cuda-path=$(CUDA_HOME) -nocudalib \
                -Wno-unknown-cuda-version -Xclang -fcuda-allow-variadic-functions \
                -D__CLANG_CUDA_TEXTURE_INTRINSICS_H__ -isystem $(CUDA_HOME)/include/cccl \
                -D__CUDA_ARCH_LIST__=750 -idirafter make/lint -include intrinsics.cuh

$(BUILD)/lint/%.tidy: % .clang-tidy make/lint.mk
	@mkdir -p $(@D) && echo "  TIDY  $<"
	@$(CLANG_TIDY) --quiet $< -- $(TIDY_FLAGS) $(TIDY_FLAGS$(suffix $<)) \
	    -Wp,-dependency-file,$@.d,-MT,$@,-MP > $@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

.PHONY: lint-format lint-python lint-scripts
lint-format:
	@$(if $(LINT_FORMATTED),$(CLANG_FORMAT) --dry-run --Werror $(LINT_FORMATTED))
lint-python:
	@$(if $(LINT_PYTHON),$(MYPY) --strict --cache-dir $(BUILD)/lint/mypy $(LINT_PYTHON))
lint-scripts:
	@$(if $(LINT_SCRIPTS),$(SHELLCHECK) --external-sources $(LINT_SCRIPTS))

lint: lint-format lint-python lint-scripts $(LINT_COMPILED:%=$(BUILD)/lint/%.tidy)
lint: ## run clang-format, clang-tidy, mypy and shellcheck, on all files or on FILES="..."
	@$(if $(filter-out $(LINT_COMPILED),$(LINT_CUDA)), \
	    echo "Left out of clang-tidy for want of the CUDA toolkit: $(LINT_CUDA)")
	@echo "Lint passed."

-include $(LINT_COMPILED:%=$(BUILD)/lint/%.tidy.d)
