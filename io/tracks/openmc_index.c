#include "io/tracks/openmc_index.h"

#include "io/core.h"
#include "io/hdf5.h"
#include "io/tracks/openmc_addresses.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 3, MAX_OPEN_FILES = 256, NAME_BYTES = 64 };

/* By default HDF5 lets the headers of datasets that are long closed fill hundreds of megabytes.
 * The cache must still hold the names, which are one block: to read that anew for each dataset
 * would take quadratic time. */
static void size_cache(hid_t file)
{
    enum { SPARE_BYTES = 1 << 18, HDF5_LIMIT = 128 << 20 };
    H5AC_cache_config_t config = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    size_t with_names = 0;
    if (H5Fget_obj_count(file, H5F_OBJ_FILE) > 1) {
        return; /* the host program has the file open, and the cache is its own */
    }
    if (H5Lexists(file, "track", H5P_DEFAULT) < 0 || H5Fget_mdc_config(file, &config) < 0 ||
        H5Fget_mdc_size(file, NULL, NULL, &with_names, NULL) < 0) {
        return;
    }
    config.set_initial_size = true;
    config.initial_size = config.min_size = config.max_size =
        (size_t)tt_min((int64_t)with_names + SPARE_BYTES, HDF5_LIMIT);
    H5Fset_mdc_config(file, &config);
}

static tt_status open_file(tt_openmc_index *index, int32_t file, tt_error *error)
{
    if (index->files[file] > 0) {
        return TT_OK;
    }
    if (index->last_opened >= MAX_OPEN_FILES) {
        tt_hdf5_close(index->files[index->last_opened]);
        index->files[index->last_opened] = 0;
    }
    index->last_opened = file;
    TT_TRY(tt_hdf5_open(index->inputs[file].path, &index->files[file], error));
    size_cache(index->files[file]);
    return TT_OK;
}

static void write_name(int64_t group, int64_t id, char name[NAME_BYTES])
{
    snprintf(name, NAME_BYTES, "track_%" PRId64 "_%" PRId64 "_%" PRId64, group >> 32,
             group & UINT32_MAX, id);
}

/* Takes only what write_name gives. */
static bool read_name(const char *name, int64_t *group, int64_t *id)
{
    static const char prefix[] = "track";
    if (strncmp(name, prefix, sizeof prefix - 1) != 0) {
        return false;
    }
    int64_t parts[3];
    const char *at = name + sizeof prefix - 1;
    for (int part = 0; part < 3; part++) {
        if (at[0] != '_' || at[1] < '1' || at[1] > '9') {
            return false;
        }
        char *end;
        parts[part] = strtoll(at + 1, &end, 10);
        if (parts[part] > (part < 2 ? INT32_MAX : TT_MAX_HISTORIES)) {
            return false;
        }
        at = end;
    }
    *group = parts[0] << 32 | parts[1];
    *id = parts[2];
    return *at == '\0';
}

static uint64_t address_of(hid_t root, const H5L_info_t *link)
{
#if H5Literate_vers >= 2
    haddr_t address = HADDR_UNDEF;
    H5VLnative_token_to_addr(root, link->u.token, &address);
    return address;
#else
    (void)root;
    return link->u.address;
#endif
}

typedef struct listing {
    tt_openmc_index *index;
    int32_t file;
    int64_t first_batch, last_batch;
    int64_t names; /* of all files so far */
    tt_link_list links;
    tt_error *error;
} listing;

/* Returns a tt_status, and HDF5 stops at any but 0. */
static herr_t list_dataset(hid_t root, const char *name, const H5L_info_t *link, void *data)
{
    listing *list = data;
    int64_t group;
    int64_t id;
    if (link->type != H5L_TYPE_HARD || !read_name(name, &group, &id)) {
        return TT_FAIL(list->error, TT_BAD_INPUT,
                       "%s: \"%.60s\" is not a dataset named track_BATCH_GENERATION_ID",
                       list->index->inputs[list->file].path, name);
    }
    if (++list->names % TT_TRACKS_PER_REPORT == 0) {
        tt_track_reader_show(list->index->reader, (double)list->names, 0, "tracks listed");
    }
    list->index->first_file_datasets += list->file == 0;
    list->index->has_later_batches |= group >> 32 > list->last_batch;
    if (group >> 32 < list->first_batch || group >> 32 > list->last_batch) {
        return TT_OK;
    }
    const tt_link found = {group, id, address_of(root, link), list->file};
    return (herr_t)tt_link_list_add(&list->links, &found, &list->index->set, list->error);
}

static tt_status list_file(listing *list)
{
    TT_TRY(open_file(list->index, list->file, list->error));
    const hid_t file = list->index->files[list->file];
    const char *path = list->index->inputs[list->file].path;
    int32_t version[2] = {0};
    tt_hdf5_get_numbers(file, "version", H5T_NATIVE_INT32, 2, version);
    if (version[0] != FORMAT_VERSION) {
        return TT_FAIL(
            list->error, TT_BAD_INPUT,
            "%s: OpenMC track format %d.%d; only version %d, of OpenMC 0.13.1 and later, "
            "is read",
            path, version[0], version[1], FORMAT_VERSION);
    }
    const herr_t outcome =
        H5Literate(file, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, list_dataset, list);
    return outcome >= 0
               ? (tt_status)outcome
               : TT_FAIL(list->error, TT_BAD_INPUT, "%s: the list of tracks is damaged", path);
}

tt_status tt_openmc_index_create(tt_openmc_index *index, const tt_track_reader *reader,
                                 int64_t first_batch, int64_t last_batch, tt_error *error)
{
    *index = (tt_openmc_index){
        .reader = reader, .inputs = reader->inputs, .state_type = tt_state_type_create()};
    index->files = calloc(reader->input_count, sizeof *index->files);
    if (index->files == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    index->file_count = reader->input_count;
    listing list = {index, .first_batch = first_batch, .last_batch = last_batch, .error = error};
    tt_status status = TT_OK;
    for (; list.file < index->file_count && status == TT_OK; list.file++) {
        status = list_file(&list);
    }
    if (status == TT_OK) {
        index->datasets = tt_runs_finish(&index->set);
        status = tt_link_list_order(&list.links, &index->set, &index->addresses, error);
    }
    free(list.links.links);
    return status;
}

void tt_openmc_index_free(tt_openmc_index *index)
{
    for (int32_t file = 0; file < index->file_count; file++) {
        if (index->files[file] > 0) {
            tt_hdf5_close(index->files[file]);
        }
    }
    if (index->state_type > 0) {
        H5Tclose(index->state_type);
    }
    tt_direct_close(index->direct.file);
    free(index->addresses);
    free(index->files);
    tt_runs_free(&index->set);
}

void tt_openmc_seek(const tt_openmc_index *index, int64_t n, tt_openmc_track *track)
{
    track->run = tt_runs_nth(&index->set, n);
    track->id = track->run->first + (n - track->run->rank);
}

void tt_openmc_locate(const tt_openmc_index *index, const tt_openmc_track *track, char *text,
                      size_t size)
{
    char name[NAME_BYTES];
    write_name(track->run->group, track->id, name);
    snprintf(text, size, "%s, %s", index->inputs[track->run->file].path, name);
}

static bool open_direct(tt_openmc_index *index, int64_t n, int32_t file, tt_direct_dataset *dataset)
{
    if (index->direct.input != &index->inputs[file]) {
        tt_direct_close(index->direct.file);
        index->direct.input = &index->inputs[file];
        index->direct.file = tt_direct_open(index->direct.input->path);
    }
    return index->direct.file != NULL &&
           tt_direct_open_dataset(index->direct.file, index->addresses[n], dataset) &&
           dataset->type.size <= sizeof index->direct.type;
}

tt_status tt_openmc_read(tt_openmc_index *index, int64_t n, bool states, tt_openmc_track *track,
                         tt_error *error)
{
    tt_openmc_seek(index, n, track);
    tt_direct_dataset direct;
    const bool is_plain = open_direct(index, n, track->run->file, &direct);
    if (is_plain && direct.type.size == index->direct.type_size &&
        memcmp(direct.type.data, index->direct.type, direct.type.size) == 0 &&
        tt_openmc_track_read_direct(index->direct.file, &direct, states, track)) {
        return TT_OK;
    }
    index->reads_by_libhdf5++;
    TT_TRY(open_file(index, track->run->file, error));
    char name[NAME_BYTES];
    write_name(track->run->group, track->id, name);
    const hid_t dataset = H5Dopen2(index->files[track->run->file], name, H5P_DEFAULT);
    const char *fault;
    const tt_status status =
        tt_openmc_track_read(dataset, index->state_type, states, track, &fault);
    if (status == TT_OK && is_plain && tt_openmc_holds_states(dataset, index->state_type)) {
        index->direct.type_size = direct.type.size;
        memcpy(index->direct.type, direct.type.data, direct.type.size);
    }
    H5Dclose(dataset);
    if (status == TT_BAD_INPUT) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: %s %s", index->inputs[track->run->file].path, name,
                       fault);
    }
    return status == TT_OK ? TT_OK : TT_OUT_OF_MEMORY(error);
}
