#include "tests/support/openmc.h"

#include "io/tracks/particles.h"

#include <stdio.h>
#include <string.h>

static void write_attribute(hid_t object, const char *name, hid_t type, hsize_t count,
                            const void *values)
{
    const hid_t space = H5Screate_simple(1, &count, NULL);
    const hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, values);
    H5Aclose(attribute);
    H5Sclose(space);
}

void put_attribute(hid_t object, const char *name, int count, const int32_t *values)
{
    write_attribute(object, name, H5T_NATIVE_INT32, count, values);
}

hid_t create_openmc_file(const char *path, const char *filetype)
{
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, strlen(filetype));
    write_attribute(file, "filetype", text, 1, filetype);
    H5Tclose(text);
    put_attribute(file, "version", 2, (int32_t[]){3, 1});
    return file;
}

void put_dataset(hid_t file, const char *name, hid_t type, int rank, const hsize_t *size,
                 const void *values)
{
    const hid_t space = H5Screate_simple(rank, size, NULL);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    const hid_t dataset = H5Dcreate2(file, name, type, space, links, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(dataset);
    H5Pclose(links);
    H5Sclose(space);
}

void put_history(hid_t file, const openmc_history *history)
{
    char name[64];
    snprintf(name, sizeof name, "track_%d_1_%d", history->batch, history->id);
    const hid_t type = tt_state_type_create();
    put_dataset(file, name, type, 1, &(hsize_t){history->states}, history->state);
    H5Tclose(type);
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    put_attribute(dataset, "n_particles", 1, &history->particles);
    put_attribute(dataset, "offsets", history->particles + 1, history->offsets);
    put_attribute(dataset, "particles", history->particles, history->kinds);
    H5Dclose(dataset);
}

tt_state state_at(double x, double energy, double time)
{
    return (tt_state){{x, 0, 0}, {1, 0, 0}, energy, time, .weight = 1, .material = 1};
}

void put_flight(hid_t file, int batch, int id, double length)
{
    const tt_state states[] = {state_at(0, 1e6, 0), state_at(length, 1e6, length * 1e-9)};
    put_history(file, &(openmc_history){batch, id, 1, 2, (int32_t[]){0, 2}, (int32_t[]){TT_NEUTRON},
                                        states});
}
