# libtracktally and libtracktally-io, shared and static. Each starts as one object in which only
# the exported functions are global, so nothing else can clash with a name in the caller's program.
VERSION := $(shell sed -n 's/.*define TT_VERSION "\(.*\)"/\1/p' include/tracktally.h)
MAJOR := $(firstword $(subst ., ,$(VERSION)))
OBJCOPY ?= objcopy
LIBRARIES = libtracktally libtracktally-io

all: $(LIBRARIES:%=$(BUILD)/%.a) $(LIBRARIES:%=$(BUILD)/%.so)

# C++ templates leave COMDAT groups, which the caller's linker would swap for its own copies, and
# "unique" symbols, which objcopy can make local only once they are weak.
$(BUILD)/obj/libtracktally.o: $(CORE_OBJECTS)
$(BUILD)/obj/libtracktally-io.o: $(IO_OBJECTS)
$(LIBRARIES:%=$(BUILD)/obj/%.o):
	@$(LD) -r --force-group-allocation -o $@ $^
	@$(OBJCOPY) $$(nm $@ | sed -n 's/.* u /--weaken-symbol=/p') $@
	@$(OBJCOPY) --localize-hidden --wildcard --keep-global-symbol='tt_*' $@

$(BUILD)/lib%.a: $(BUILD)/obj/lib%.o
	@echo "  AR    $@"
	@rm -f $@ && $(AR) qcs $@ $<

# nodelete: OpenMP's idle threads would crash if a dlclose unmapped their runtime.
$(BUILD)/libtracktally.so.$(VERSION): SHARED_LIBS = $(CORE_LIBS)
$(BUILD)/libtracktally-io.so.$(VERSION): private SHARED_LIBS = \
    -L$(BUILD) -ltracktally -Wl,-rpath,'$$ORIGIN' $(IO_LIBS) $(CORE_LIBS)
$(BUILD)/libtracktally-io.so.$(VERSION): $(BUILD)/libtracktally.so
$(BUILD)/lib%.so.$(VERSION): $(BUILD)/obj/lib%.o make/exports.map
	@echo "  LINK  $@"
	@$(LINK) -shared -Wl,-soname,lib$*.so.$(MAJOR),--version-script=make/exports.map,-z,nodelete \
	    $(SHARED_LIBS)

$(BUILD)/lib%.so: $(BUILD)/lib%.so.$(VERSION)
	@ln -sf $(<F) $@.$(MAJOR) && ln -sf $(<F) $@

# The Python module bundles the readers of mesh files alone, and loads libtracktally before them.
MESH_READERS = $(call objects,io/meshes) $(patsubst %,$(BUILD)/obj/io/%.o,hdf5.c hdf5_driver.c \
    hdf5_guard.c output.c signature.c text/cells.c text/number.cpp text/units.c)
$(BUILD)/libtracktally-meshes.so: $(MESH_READERS) $(BUILD)/libtracktally.so
	@echo "  LINK  $@"
	@$(LINK) -shared -Wl,-z,defs -L$(BUILD) -ltracktally $(shell pkg-config --libs hdf5) -lstdc++ -ldl -pthread -lm
test: $(BUILD)/libtracktally-meshes.so
