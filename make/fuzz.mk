# The corpus grows in the build folder from run to run. An input that fails is saved beside it.
FUZZ_SECONDS ?= 10
FUZZ_TARGETS ?= tracks openmc headers responses results problem mesh tetrahedra
FUZZ_CC ?= clang
FUZZ_CXX ?= clang++
FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
             -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -Wno-unknown-warning-option -Wno-pass-failed
FUZZ_SEEDS_problem = examples
FUZZ_SEEDS_tetrahedra = tests/meshes
.PHONY: fuzz

$(BUILD)/obj/fuzz/%.o: TT_CPPFLAGS += $(IO_CPPFLAGS)
$(BUILD)/fuzzer: $(call objects,fuzz) $(BUILD)/obj/tests/support/openmc.c.o \
                 $(patsubst %,$(BUILD)/obj/cli/%.c.o,command values options/mesh) $(INTERNAL_LIBS)
	@echo "  LINK  $@"
	@$(LINK) -fsanitize=fuzzer $(IO_LIBS) $(CORE_LIBS)

define fuzz_one
@mkdir -p $(BUILD)/fuzz/$(1)/corpus && cd $(BUILD)/fuzz/$(1) && \
 { FUZZ_TARGET=$(1) OMP_NUM_THREADS=1 ../fuzzer -max_total_time=$(FUZZ_SECONDS) -timeout=60 corpus \
       "$(CURDIR)/$(or $(FUZZ_SEEDS_$(1)),fuzz/seeds/$(1))" > log 2>&1 || { tail -n 60 log; exit 1; }; } && \
 echo "  FUZZ  $(1): $$(tail -n 1 log)"

endef

fuzz: ## fuzz each parser for FUZZ_SECONDS under ASan and UBSan (needs clang)
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CUDA=0 CC=$(FUZZ_CC) CXX=$(FUZZ_CXX) WERROR= \
	    CFLAGS="$(FUZZ_FLAGS)" $(BUILD)/fuzz/fuzzer
	$(foreach target,$(FUZZ_TARGETS),$(call fuzz_one,$(target)))
