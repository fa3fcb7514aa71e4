#include "io/tracks/openmc_track.h"

#include "io/hdf5.h"
#include "io/tracks/particles.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_STATES = 1 << 24, MAX_RECORD_BYTES = 1024 };

hid_t tt_state_type_create(void)
{
    const hid_t vector = H5Tcreate(H5T_COMPOUND, 3 * sizeof(double));
    H5Tinsert(vector, "x", 0, H5T_NATIVE_DOUBLE);
    H5Tinsert(vector, "y", sizeof(double), H5T_NATIVE_DOUBLE);
    H5Tinsert(vector, "z", 2 * sizeof(double), H5T_NATIVE_DOUBLE);
    const hid_t state = H5Tcreate(H5T_COMPOUND, sizeof(tt_state));
    H5Tinsert(state, "r", offsetof(tt_state, position), vector);
    H5Tinsert(state, "u", offsetof(tt_state, direction), vector);
    H5Tinsert(state, "E", offsetof(tt_state, energy), H5T_NATIVE_DOUBLE);
    H5Tinsert(state, "time", offsetof(tt_state, time), H5T_NATIVE_DOUBLE);
    H5Tinsert(state, "wgt", offsetof(tt_state, weight), H5T_NATIVE_DOUBLE);
    H5Tinsert(state, "cell_id", offsetof(tt_state, cell), H5T_NATIVE_INT32);
    H5Tinsert(state, "cell_instance", offsetof(tt_state, cell_instance), H5T_NATIVE_INT32);
    H5Tinsert(state, "material_id", offsetof(tt_state, material), H5T_NATIVE_INT32);
    H5Tclose(vector);
    return state;
}

/* Grows by replacing, as the contents are about to be read anew. */
static void *enlarge(void *array, int64_t *capacity, int64_t count, size_t size)
{
    if (count <= *capacity) {
        return array;
    }
    free(array);
    array = malloc(2 * count * size);
    *capacity = array != NULL ? 2 * count : 0;
    return array;
}

static bool members_fit(hid_t type)
{
    bool fit = true;
    const int members = H5Tget_class(type) == H5T_COMPOUND ? H5Tget_nmembers(type) : 0;
    for (int index = 0; index < members; index++) {
        const hid_t member = H5Tget_member_type(type, index);
        fit = fit && H5Tget_member_offset(type, index) + H5Tget_size(member) <= H5Tget_size(type);
        H5Tclose(member);
    }
    return fit;
}

/* HDF5 trusts a record's layout when it converts, and crashes on a damaged one. */
static bool has_sound_records(hid_t dataset, hid_t state_type)
{
    const hid_t type = H5Dget_type(dataset);
    bool sound = H5Tequal(type, state_type) > 0;
    if (!sound && H5Tget_size(type) <= MAX_RECORD_BYTES && members_fit(type)) {
        sound = true;
        for (int index = 0; index < H5Tget_nmembers(type); index++) {
            const hid_t member = H5Tget_member_type(type, index);
            sound = sound && members_fit(member);
            H5Tclose(member);
        }
    }
    H5Tclose(type);
    return sound;
}

static bool make_room(tt_openmc_track *track, int64_t rows)
{
    track->offsets = enlarge(track->offsets, &track->particle_capacity, 2 * track->particles + 1,
                             sizeof(int32_t));
    track->states = enlarge(track->states, &track->state_capacity, rows + 1, sizeof(tt_state));
    if (track->offsets == NULL || track->states == NULL) {
        return false;
    }
    track->kinds = track->offsets + track->particles + 1;
    return true;
}

/* Checks the offsets, and turns the kinds into PDG codes. */
static bool accept_particles(tt_openmc_track *track, int64_t rows)
{
    bool good = track->offsets[0] == 0 && track->offsets[track->particles] == rows;
    for (int32_t particle = 0; particle < track->particles && good; particle++) {
        good = track->offsets[particle] <= track->offsets[particle + 1];
        track->kinds[particle] = tt_particle_stored(track->kinds[particle]);
    }
    return good;
}

tt_status tt_openmc_track_read(hid_t dataset, hid_t state_type, bool states, tt_openmc_track *track,
                               const char **fault)
{
    const int64_t rows = tt_hdf5_rows(dataset, 1);
    *fault = "is damaged, or has more than the limit of 16777216 states";
    if (rows < 0 || rows > MAX_STATES) {
        return TT_BAD_INPUT;
    }
    *fault = "has damaged attributes n_particles, offsets or particles";
    if (!tt_hdf5_get_numbers(dataset, "n_particles", H5T_NATIVE_INT32, 1, &track->particles) ||
        track->particles < 1 || track->particles > MAX_STATES) {
        return TT_BAD_INPUT;
    }
    if (!make_room(track, rows)) {
        return TT_NO_RESOURCE;
    }
    const int32_t count = track->particles;
    bool good =
        tt_hdf5_get_numbers(dataset, "offsets", H5T_NATIVE_INT32, count + 1, track->offsets) &&
        tt_hdf5_get_numbers(dataset, "particles", H5T_NATIVE_INT32, count, track->kinds) &&
        accept_particles(track, rows);
    if (good && states) {
        /* A member that the file lacks then reads as NaN, and is refused. */
        memset(track->states, 0xff, rows * sizeof(tt_state));
        *fault = "has damaged states";
        good = has_sound_records(dataset, state_type) &&
               H5Dread(dataset, state_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, track->states) >= 0;
    }
    return good ? TT_OK : TT_BAD_INPUT;
}

bool tt_openmc_holds_states(hid_t dataset, hid_t state_type)
{
    const hid_t type = H5Dget_type(dataset);
    const bool is_same = H5Tequal(type, state_type) > 0;
    H5Tclose(type);
    return is_same;
}

bool tt_openmc_track_read_direct(tt_direct_file *file, const tt_direct_dataset *dataset,
                                 bool states, tt_openmc_track *track)
{
    const int64_t rows = dataset->rows;
    return rows <= MAX_STATES && dataset->size == rows * sizeof(tt_state) &&
           tt_direct_get_integers(dataset, "n_particles", 1, &track->particles) &&
           track->particles >= 1 && track->particles <= MAX_STATES && make_room(track, rows) &&
           tt_direct_get_integers(dataset, "offsets", track->particles + 1, track->offsets) &&
           tt_direct_get_integers(dataset, "particles", track->particles, track->kinds) &&
           accept_particles(track, rows) &&
           (!states || tt_direct_read(file, dataset, track->states));
}

void tt_openmc_track_free(tt_openmc_track *track)
{
    free(track->offsets);
    free(track->states);
}
