# The examples, built against the public libraries as a caller would, and the tests of what ships.
EXAMPLE_PROGRAMS = $(BUILD)/examples/embed $(BUILD)/examples/collect
ifeq ($(CUDA),1)
EXAMPLE_PROGRAMS += $(BUILD)/examples/embed-cuda $(BUILD)/examples/embed-cuda-static \
                    $(BUILD)/examples/transport
endif
BUILT_LIBRARY = -L$(BUILD) -ltracktally -Xlinker -rpath='$$ORIGIN/..'

.PHONY: examples
examples: $(EXAMPLE_PROGRAMS) ## build the C and CUDA programs of examples/

$(BUILD)/examples/embed: $(BUILD)/obj/examples/embed.c.o $(BUILD)/libtracktally.so
$(BUILD)/examples/embed: private EXAMPLE_LIBS = $(BUILT_LIBRARY)
$(BUILD)/examples/collect: $(BUILD)/obj/examples/collect.c.o $(BUILD)/libtracktally.so
$(BUILD)/examples/collect: private EXAMPLE_LIBS = $(BUILT_LIBRARY) -fopenmp
# With the shared library the program has two CUDA runtimes, with the static library one.
$(BUILD)/examples/embed-cuda: $(BUILD)/obj/examples/embed.cu.o $(BUILD)/libtracktally.so
$(BUILD)/examples/embed-cuda: private EXAMPLE_LIBS = $(BUILT_LIBRARY) $(CORE_LIBS)
$(BUILD)/examples/embed-cuda-static: $(BUILD)/obj/examples/embed.cu.o $(BUILD)/libtracktally.a
$(BUILD)/examples/embed-cuda-static: private EXAMPLE_LIBS = $(CORE_LIBS)
$(BUILD)/examples/transport: $(BUILD)/obj/examples/transport.cu.o $(BUILD)/libtracktally.so
$(BUILD)/examples/transport: private EXAMPLE_LIBS = $(BUILT_LIBRARY) $(CORE_LIBS)
# As a caller's code is compiled, and so that its own tally is not held back.
$(BUILD)/obj/examples/transport.cu.o: TT_NVCCFLAGS := $(filter-out --fmad=false,$(TT_NVCCFLAGS))
$(EXAMPLE_PROGRAMS):
	@mkdir -p $(@D) && echo "  LINK  $@"
	@$(LINK) $(EXAMPLE_LIBS)

test: examples
TEST_SCRIPTS += tests/embed_host.sh tests/embed_device.sh tests/exports.sh tests/man_page.sh \
                tests/fortran_interface.sh python/tests/run
