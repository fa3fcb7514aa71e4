# The libraries, the command and the tests. make/*.mk add the other targets; `make help` lists all.
BUILD ?= build
CFLAGS ?= -O3 -g
CXXFLAGS ?= $(CFLAGS)
NVCCFLAGS ?= -O3 -lineinfo
include make/cuda.mk

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all test clean FORCE

# Contraction is off so that the CPU and the GPU round alike.
TT_CPPFLAGS = -I. -Iinclude -D_GNU_SOURCE -DTT_CUDA_BUILD=$(CUDA)
TT_HOST_FLAGS = -fPIC -fvisibility=hidden -fopenmp -ffp-contract=off -fno-math-errno
WARNINGS = -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 \
           -Wno-format-truncation $(WERROR)
TT_CFLAGS = -std=c11 $(TT_HOST_FLAGS) $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
TT_CXXFLAGS = -std=c++17 $(TT_HOST_FLAGS) $(WARNINGS)
TT_NVCCFLAGS = -std=c++17 --fmad=false $(CUDA_ARCH) $(if $(WERROR),-Werror all-warnings) \
               $(addprefix -Xcompiler=,$(TT_HOST_FLAGS) -Wall -Wextra)
CORE_LIBS = -fopenmp -pthread -lm
IO_PACKAGES = hdf5 jansson
IO_CPPFLAGS = $(patsubst -I%,-isystem %,$(foreach package,$(IO_PACKAGES),$(shell pkg-config --cflags $(package))))
IO_LIBS = $(shell pkg-config --libs $(IO_PACKAGES)) -lstdc++ -ldl

ifeq ($(CUDA),1)
CORE_LIBS += $(CUDA_LIBRARY_FLAGS) -lcudart_static -lstdc++ -ldl -lrt -lpthread
sources = $(filter-out %_nocuda.c,$(wildcard $(foreach type,c cpp cu,$(1:%=%/*.$(type)))))
else
sources = $(wildcard $(foreach type,c cpp,$(1:%=%/*.$(type))))
endif
# $(call objects,FOLDERS): X.cu is built with CUDA only, X_nocuda.c without it only.
objects = $(patsubst %,$(BUILD)/obj/%.o,$(call sources,$(1)))

CORE_OBJECTS := $(call objects,core mesh mesh/* walk tally tally/* tally/kernels/*)
IO_OBJECTS := $(call objects,io io/*)
CLI_OBJECTS := $(call objects,cli cli/*)
TEST_SUPPORT := $(call objects,tests/support)
TESTS := $(patsubst $(BUILD)/obj/tests/%,$(BUILD)/tests/%, \
                    $(basename $(basename $(call objects,tests))))
# These archives keep the internal names, for the tests and the benchmark.
INTERNAL_LIBS = $(BUILD)/obj/io.a $(BUILD)/obj/core.a
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $(filter %.o,$^) $(filter %.a,$^)

all: $(BUILD)/tracktally ## build the command and the libraries

# Without -MT, ccache may respell the object's path, and a changed header then rebuilds nothing.
DEPFLAGS = -MMD -MP -MT $@

# Rebuilds everything when a setting changes.
SETTINGS := $(CC) $(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(NVCCFLAGS) $(DEPFLAGS) CUDA=$(CUDA) $(CUDA_SETTINGS)
$(BUILD)/settings: FORCE
	@mkdir -p $(@D)
	@echo '$(SETTINGS)' | cmp -s - $@ || { echo '$(SETTINGS)' > $@ $(if $(CUDA_TARGETS),&& \
	    echo 'GPU code is for compute capability $(CUDA_TARGETS) and newer; GPUS= names others.'); }

$(BUILD)/obj/%.c.o: %.c $(BUILD)/settings
	@mkdir -p $(@D) && echo "  CC    $<"
	@$(CC) $(TT_CPPFLAGS) $(CPPFLAGS) $(TT_CFLAGS) $(CFLAGS) $(DEPFLAGS) -c $< -o $@

$(BUILD)/obj/%.cpp.o: %.cpp $(BUILD)/settings
	@mkdir -p $(@D) && echo "  CXX   $<"
	@$(CXX) $(TT_CPPFLAGS) $(CPPFLAGS) $(TT_CXXFLAGS) $(CXXFLAGS) $(DEPFLAGS) -c $< -o $@

$(BUILD)/obj/%.cu.o: %.cu $(BUILD)/settings
	@mkdir -p $(@D) && echo "  NVCC  $<"
	@$(NVCC) $(TT_CPPFLAGS) $(CPPFLAGS) $(TT_NVCCFLAGS) $(NVCCFLAGS) $(DEPFLAGS) -c $< -o $@

$(BUILD)/obj/io/%.o $(BUILD)/obj/tests/%.o: TT_CPPFLAGS += $(IO_CPPFLAGS)
$(BUILD)/obj/tests/%.o: WERROR =

$(BUILD)/obj/core.a: $(CORE_OBJECTS)
$(BUILD)/obj/io.a: $(IO_OBJECTS)
$(BUILD)/obj/test_support.a: $(TEST_SUPPORT)
$(BUILD)/obj/%.a:
	@mkdir -p $(@D) && rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tracktally: $(CLI_OBJECTS) $(INTERNAL_LIBS)
	@echo "  LINK  $@"
	@$(LINK) $(CLI_LIBS) $(IO_LIBS) $(CORE_LIBS)

TEST_RECIPE = @mkdir -p $(@D) && echo "  LINK  $@" && \
              $(LINK) $(TEST_LIBS) -lcmocka $(IO_LIBS) $(CORE_LIBS)
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.c.o $(BUILD)/obj/test_support.a $(INTERNAL_LIBS)
	$(TEST_RECIPE)
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.cu.o $(BUILD)/obj/test_support.a $(INTERNAL_LIBS)
	$(TEST_RECIPE)

# This test plays the CUDA runtime, to show the library GPUs that the machine lacks.
$(BUILD)/tests/test_device: TEST_LIBS += $(patsubst %,-Xlinker --wrap=%,tt_device_is_started \
    cudaGetDeviceCount cudaGetDevice cudaDeviceGetAttribute cudaDriverGetVersion)

test: all $(TESTS) ## build and run the tests
	@tests/run $(BUILD) $(TESTS) $(TEST_SCRIPTS)

clean: ## remove the build folder
	rm -rf $(BUILD)

include $(filter-out make/cuda.mk,$(wildcard make/*.mk))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
