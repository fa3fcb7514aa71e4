/* libFuzzer's entry for every parser; $FUZZ_TARGET picks one. Each must accept or refuse its
 * input without a crash, a leak or a hang. */
#include "cli/options/mesh.h"
#include "tests/support/openmc.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

/* In the working folder, which `make fuzz` keeps apart for each target. */
static const char *save(const char *path, const uint8_t *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

/* Positions must lie among the histories, batch after batch. */
static void read_all(const tt_track_options *options, const tt_track_details *details)
{
    tt_track_reader *reader;
    if (tt_track_reader_create_with(options, details, &reader, NULL) != TT_OK) {
        return;
    }
    const tt_track_info info = tt_track_reader_info(reader);
    int64_t batch = 0;
    tt_segments chunk;
    while (tt_track_reader_next(reader, &chunk, NULL) == TT_OK && chunk.count > 0) {
        char place[64];
        tt_track_reader_locate(reader, chunk.count - 1, place, sizeof place);
        for (int64_t index = 0; index < chunk.count && info.histories > 0; index++) {
            const int64_t position = chunk.history[index];
            require(position >= 0 && position < info.histories);
            require(tt_batch_of(info.histories, info.batches, position) >= batch);
            batch = tt_batch_of(info.histories, info.batches, position);
        }
    }
    tt_track_reader_destroy(reader);
}

/* The size picks the options, so that the input is a plain file. A form feed starts a second. */
static void fuzz_tracks(const uint8_t *data, size_t size)
{
    const uint8_t *feed = memchr(data, '\f', size);
    const size_t first = feed != NULL ? (size_t)(feed - data) : size;
    const char *path = save("input.csv", data, first);
    const char *other = feed != NULL ? save("other.csv", feed + 1, size - first - 1) : path;
    require(freopen(path, "rb", stdin) != NULL);
    const bool is_geant4 = memmem(data, size, "#column", 7) != NULL;
    read_all(&(tt_track_options){.paths = (const char *[]){size & 1 ? "-" : path, other},
                                 .path_count = feed != NULL || size & 2 ? 2 : 1,
                                 .histories = size & 4 ? 48 : 0,
                                 .batches = size & 8 ? (size & 16 ? 24 : 2) : 0,
                                 .particle = size & 32 && memmem(data, size, "particle", 8) != NULL
                                                 ? "photon"
                                                 : NULL},
             &(tt_track_details){.size = sizeof(tt_track_details),
                                 .columns = is_geant4 ? "history=event,x0=preX" : NULL,
                                 .length_unit = is_geant4 ? "mm" : NULL,
                                 .needed = size & 64 ? TT_ENERGY : 0});
}

/* The container is HDF5's to parse; the names, offsets and states in it are ours. */
static void fuzz_openmc(const uint8_t *data, size_t size)
{
    enum { STATES = 4 };
    static const double directions[4][3] = {
        {1, 0, 0}, {-1, 0, 0}, {0.48, 0.6, 0.64}, {0, 0.8, 0.6}};
    struct record {
        uint8_t batch, id, particles, kind;
        int8_t offsets[3];
        int8_t states[STATES][6]; /* x, energy, time as a fraction, weight, turn */
    } record;
    const hid_t file = create_openmc_file("input.h5", "track");
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    for (size_t at = 0; at + sizeof record <= size && at < 8 * sizeof record; at += sizeof record) {
        memcpy(&record, data + at, sizeof record);
        tt_state states[STATES];
        for (int n = 0; n < STATES; n++) {
            const int8_t *raw = record.states[n];
            states[n] = state_at(raw[0], raw[1], raw[2] / (double)raw[3]);
            states[n].weight = raw[4];
            memcpy(states[n].direction, directions[raw[5] & 3], sizeof *directions);
        }
        const int32_t offsets[] = {record.offsets[0], record.offsets[1], record.offsets[2]};
        put_history(file, &(openmc_history){1 + record.batch % 3, 1 + record.id % 4,
                                            1 + record.particles % 2, STATES, offsets,
                                            (int32_t[]){0, record.kind % 2}, states});
    }
    H5Fclose(file);
    read_all(&(tt_track_options){.paths = (const char *[]){"input.h5"},
                                 .path_count = 1,
                                 .histories = size & 1 ? 7 : 0,
                                 .particle = size & 2 ? "neutron" : NULL},
             NULL);
}

/* OpenMC's datasets are also read without HDF5. The input is a file, with a header at this address.
 */
static void fuzz_headers(const uint8_t *data, size_t size)
{
    enum { ADDRESS = 32 };
    tt_direct_file *file = tt_direct_open(save("input.h5", data, size));
    tt_direct_dataset dataset;
    tt_openmc_track track = {0};
    if (file != NULL && tt_direct_open_dataset(file, ADDRESS, &dataset) && dataset.size <= size &&
        tt_openmc_track_read_direct(file, &dataset, true, &track)) {
        require(track.offsets[track.particles] == dataset.rows);
    }
    tt_openmc_track_free(&track);
    tt_direct_close(file);
}

static void fuzz_responses(const uint8_t *data, size_t size)
{
    tt_response_list list = {0};
    tt_response_list_read(&list, save("input.csv", data, size), NULL);
    tt_response_list_free(&list);
}

static void fuzz_results(const uint8_t *data, size_t size)
{
    const char *path = save("input.csv", data, size);
    tt_comparison comparison;
    tt_results_compare(path, path, 1e-9, &comparison, NULL);
    tt_slice slice;
    if (tt_slice_read(path, &(tt_slice_options){.index = -1, .group = -1}, &slice, NULL) == TT_OK) {
        tt_slice_free(&slice);
    }
}

static void fuzz_problem(const uint8_t *data, size_t size)
{
    tt_walk *walk;
    if (tt_walk_read_problem(save("input.csv", data, size), 1, &walk, NULL) == TT_OK) {
        tt_walk_destroy(walk);
    }
}

static void fuzz_mesh(const uint8_t *data, size_t size)
{
    enum { MAX_ARGUMENTS = 16 };
    char *text = strndup((const char *)data, size);
    char *rest = text;
    char *arguments[MAX_ARGUMENTS + 1] = {"tally"};
    int count = 1;
    while (count < MAX_ARGUMENTS && rest != NULL) {
        arguments[count++] = strsep(&rest, " \n");
    }
    const command tally = {
        .name = "tally", .groups = {{"Mesh", mesh_rows}}, .max_operands = ANY_NUMBER};
    optind = 0; /* makes getopt forget the last input */
    command_line line;
    tt_error error;
    tt_mesh *mesh;
    if (command_line_parse(&tally, count, arguments, &line, &error) == TT_OK &&
        mesh_from_options(&line, &mesh, &error) == TT_OK) {
        tt_mesh_destroy(mesh);
    }
    command_line_free(&line);
    free(text);
}

/* HDF5 parses its own container. */
static void fuzz_tetrahedra(const uint8_t *data, size_t size)
{
    tt_mesh *mesh;
    tt_error error;
    if (size > 0 && data[0] != 0x89 &&
        tt_mesh_read(save("input.msh", data, size), "mm", &mesh, &error) == TT_OK) {
        tt_mesh_destroy(mesh);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct {
        const char *name;
        void (*run)(const uint8_t *, size_t);
    } targets[] = {{"tracks", fuzz_tracks},   {"openmc", fuzz_openmc},
                   {"headers", fuzz_headers}, {"responses", fuzz_responses},
                   {"results", fuzz_results}, {"problem", fuzz_problem},
                   {"mesh", fuzz_mesh},       {"tetrahedra", fuzz_tetrahedra}};
    const char *name = getenv("FUZZ_TARGET");
    for (size_t index = 0; index < sizeof targets / sizeof *targets && name != NULL; index++) {
        if (strcmp(name, targets[index].name) == 0) {
            targets[index].run(data, size);
            return 0;
        }
    }
    fputs("Set FUZZ_TARGET to one of the targets in fuzz/fuzz.c.\n", stderr);
    _exit(2);
}
