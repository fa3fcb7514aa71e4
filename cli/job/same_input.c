#include "cli/job/same_input.h"

#include "cli/ranks/ranks.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_BYTES = 1 << 16 };

/* Each step is one to one, so a change in a single word always shows. */
static uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

/* NULL stands for no bytes. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    size = bytes != NULL ? size : 0;
    const char *next = bytes;
    uint64_t word = 0;
    hash = hash_word(hash, size);
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_word(hash, word);
    }
    for (; size > 0; size--) {
        hash = hash_word(hash, (unsigned char)*next++);
    }
    return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text));
}

static tt_status is_as_on_first_rank(uint64_t hash, bool *is_same, tt_error *error)
{
    int64_t first = (int64_t)hash;
    TRY(ranks_broadcast(&first, error));
    *is_same = first == (int64_t)hash;
    return TT_OK;
}

static tt_status check_same(uint64_t hash, const char *what, const char *remedy, tt_error *error)
{
    bool is_same = false;
    TRY(is_as_on_first_rank(hash, &is_same, error));
    return is_same ? TT_OK
                   : FAIL(error, TT_BAD_INPUT, "ranks 0 and %d differ in %s; %s", rank_index(),
                          what, remedy);
}

static tt_status check_same_copy(uint64_t hash, const char *name, tt_error *error)
{
    char what[sizeof error->message];
    snprintf(what, sizeof what, "their copies of %s", name);
    return check_same(hash, what, "copy it to each node again, or use a shared file system", error);
}

/* These leave the result as it is, or name a file whose contents are compared instead. */
static bool may_differ(const char *option)
{
    static const char *const names[] = {"kernel",     "storage",    "profile",  "output",
                                        "nonzero",    "checkpoint", "response", "problem",
                                        "statepoint", "mesh"};
    bool found = false;
    for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
        found |= strcmp(option, names[n]) == 0;
    }
    return found;
}

static uint64_t hash_response(const tt_response *response, const int32_t *particles)
{
    const size_t rows = response->rows;
    uint64_t hash = hash_text(0, response->name);
    hash = hash_bytes(hash, response->energy, rows * sizeof *response->energy);
    hash = hash_bytes(hash, response->energy_high, rows * sizeof *response->energy_high);
    hash = hash_bytes(hash, response->value, rows * sizeof *response->value);
    hash = hash_bytes(hash, particles, rows * sizeof *particles);
    return hash_bytes(hash, response->material, rows * sizeof *response->material);
}

tt_status check_same_arguments(const command_line *line, tt_error *error)
{
    uint64_t options = line->operand_count; /* a sum, as their order is free */
    for (int n = 0; n < line->option_count; n++) {
        const given_option *option = &line->options[n];
        options +=
            may_differ(option->name) ? 0 : hash_text(hash_text(0, option->name), option->value);
    }
    return check_same(options, "their arguments", "give every rank the same", error);
}

tt_status check_same_responses(const command_line *line, const tt_tally *tally, tt_error *error)
{
    const tt_tally_options *scoring = tt_tally_describe(tally);
    const int32_t *const *particles = tt_tally_describe_details(tally)->response_particles;
    uint64_t responses = 0;
    for (int32_t n = 0; n < scoring->response_count; n++) {
        responses = hash_word(
            responses, hash_response(&scoring->responses[n], particles ? particles[n] : NULL));
    }
    const bool has_one = option_text(line, "response") && !option_nth(line, "response", 1);
    return check_same_copy(responses, has_one ? option_text(line, "response") : "a --response file",
                           error);
}

tt_status check_same_mesh(const command_line *line, const tt_tally *tally, tt_error *error)
{
    const tt_tetrahedra *mesh = tt_mesh_tetrahedra(tt_tally_describe(tally)->mesh);
    if (mesh == NULL || rank_count() == 1) {
        return TT_OK;
    }
    uint64_t hash = hash_bytes(0, mesh->vertices, mesh->vertex_count * sizeof(double[3]));
    hash = hash_bytes(hash, mesh->cells, mesh->cell_count * sizeof(int64_t[4]));
    return check_same_copy(hash, option_text(line, "mesh"), error);
}

tt_status check_same_walk(const command_line *line, const tt_walk *walk, tt_error *error)
{
    const char *path = option_text(line, "problem");
    return check_same_copy(hash_text(0, tt_walk_describe(walk)), path ? path : "the --problem file",
                           error);
}

/* Hashes all of a file, or else its first block and what the file system knows it by. */
static tt_status hash_file(const char *path, bool whole, uint64_t *hash, tt_error *error)
{
    FILE *file = fopen(path, "rb");
    struct stat facts = {0};
    bool sound = file != NULL && fstat(fileno(file), &facts) == 0;
    if (!whole) {
        const uint64_t stamp[] = {facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                                  facts.st_ctim.tv_nsec};
        *hash = hash_bytes(*hash, stamp, sizeof stamp);
    }
    for (bool has_more = sound; has_more;) {
        char block[BLOCK_BYTES];
        *hash = hash_bytes(*hash, block, fread(block, 1, sizeof block, file));
        sound = !ferror(file);
        has_more = whole && sound && !feof(file);
    }
    const tt_status status = sound ? TT_OK
                                   : FAIL(error, TT_BAD_INPUT, "%s: rank %d cannot read it: %s",
                                          path, rank_index(), strerror(errno));
    if (file != NULL) {
        fclose(file);
    }
    return status;
}

/* On a shared file system all have the very same files, and none needs to read them whole. */
static tt_status are_files_shared(int count, const char *const *paths, bool *are_shared,
                                  tt_error *error)
{
    uint64_t stamps = 0;
    for (int n = 0; n < count; n++) {
        TRY(hash_file(paths[n], false, &stamps, error));
    }
    TRY(is_as_on_first_rank(stamps, are_shared, error));
    double on_all = *are_shared;
    TRY(ranks_minimum(&on_all, 1, error));
    *are_shared = on_all > 0;
    return TT_OK;
}

tt_status check_same_files(int count, const char *const *paths, tt_error *error)
{
    bool are_shared = true;
    if (rank_count() > 1) {
        TRY(are_files_shared(count, paths, &are_shared, error));
    }
    for (int n = 0; n < count && !are_shared; n++) {
        uint64_t hash = 0;
        TRY(hash_file(paths[n], true, &hash, error));
        TRY(check_same_copy(hash, paths[n], error));
    }
    return TT_OK;
}
