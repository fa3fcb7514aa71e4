# Exodus meshes need netCDF. It is optional, and not linked: io/meshes/exodus.c loads it by name.
OBJDUMP ?= objdump
NETCDF ?= $(shell pkg-config --exists netcdf && echo 1 || echo 0)
NETCDF := $(NETCDF)
NETCDF_USERS = io/meshes/exodus.c tests/test_mesh_files.c

ifeq ($(NETCDF),1)
NETCDF_FOLDER := $(shell pkg-config --variable=libdir netcdf)
NETCDF_NAME := $(shell $(OBJDUMP) -p "$(NETCDF_FOLDER)/libnetcdf.so" | sed -n 's/ *SONAME *//p')
# The loader finds the system's by name, and any other needs its folder.
NETCDF_LIBRARY := $(if $(filter /usr/lib%,$(NETCDF_FOLDER)),,$(NETCDF_FOLDER)/)$(NETCDF_NAME)
NETCDF_CPPFLAGS := $(if $(NETCDF_NAME),-DTT_NETCDF_LIBRARY='"$(NETCDF_LIBRARY)"' \
                     $(patsubst -I%,-isystem %,$(shell pkg-config --cflags netcdf)))
$(NETCDF_USERS:%=$(BUILD)/obj/%.o): TT_CPPFLAGS += $(NETCDF_CPPFLAGS)
$(NETCDF_USERS:%=$(BUILD)/lint/%.tidy): LINT_CPPFLAGS += $(NETCDF_CPPFLAGS)
endif

$(NETCDF_USERS:%=$(BUILD)/obj/%.o): $(BUILD)/netcdf-setting
$(BUILD)/netcdf-setting: FORCE
	@mkdir -p $(@D)
	@echo '$(NETCDF_LIBRARY)' | cmp -s - $@ || echo '$(NETCDF_LIBRARY)' > $@
