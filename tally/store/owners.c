#include "tally/store/owners.h"

#include "core/error.h"
#include "core/numbers.h"

#include <endian.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Each reads the owner of every place, so more would gain little. */
    MOST_OWNERS = 32,
    NO_OWNER = INT8_MAX,
    LINE_WORDS = 8,
    /* Places are taken so many at a time, and their sums are asked for together. */
    GROUP = TT_PAGE_WORDS
};

/* One for all the words of a cache line. */
static uint8_t owner_of(const tt_pass *pass, int64_t place, int owners)
{
    const uint64_t key = pass->keys[place];
    const uint64_t line = (uint64_t)tt_address_in_copy(pass, (int64_t)key - 1) / LINE_WORDS;
    const uint64_t hash = line * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    return (uint8_t)(hash * owners >> 32) | (key == 0 ? NO_OWNER : 0);
}

static bool diagnoses(const tt_pass *pass)
{
    return pass->kind == TT_PASS_DIAGNOSE || pass->diagnoses_too;
}

static void prefetch_target(const tt_pass *pass, int64_t place)
{
    const tt_sums *sums = pass->target.sums;
    if (diagnoses(pass)) {
        __builtin_prefetch(tt_record_at(&sums[TT_DIAGNOSIS], place), 1);
    }
    if (pass->kind == TT_PASS_FOLD_COPIES && !tt_is_exact(&sums[TT_TOTAL])) {
        __builtin_prefetch(tt_word_at(&sums[TT_TOTAL], 0, place), 1);
        __builtin_prefetch(tt_word_at(&sums[TT_SQUARES], 0, place), 1);
    }
}

static void add_group(const tt_pass *pass, const int64_t *places, int count)
{
    tt_copied_sum copies[2 * GROUP];
    for (int n = 0; n < count; n++) {
        copies[n] = tt_copy_at(pass, places[n]);
        prefetch_target(pass, copies[n].target_place);
    }
    for (int n = 0; n < count; n++) {
        tt_copied_sum *copy = &copies[n];
        if (pass->kind == TT_PASS_FOLD_COPIES) {
            tt_add_open_sum(pass, places[n], tt_histories_of(pass, copy->copy), copy->target_place,
                            false);
        }
        if (diagnoses(pass) && tt_score_history(pass, places[n], copy)) {
            tt_rank_history(pass, copy);
            tt_add_history(pass, copy, false);
        }
    }
}

/* A bit for each of a group's places that is the owner's, found eight at a time. */
static uint64_t places_owned(const uint8_t *owners, int owner)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    uint64_t owned = 0;
    for (int first = 0; first < GROUP; first += 8) {
        uint64_t bytes = 0;
        memcpy(&bytes, owners + first, sizeof bytes);
        const uint64_t equal = ~((le64toh(bytes) ^ ones * owner) + ones * INT8_MAX) >> 7 & ones;
        owned |= equal * UINT64_C(0x0102040810204080) >> 56 << first;
    }
    return owned;
}

static void free_group(const tt_pass *pass, const uint8_t *owners, int64_t first)
{
    const tt_sums *open = &pass->store.sums[TT_OPEN_SUM];
    if (!tt_is_exact(open)) {
        memset(pass->keys + first, 0, GROUP * sizeof *pass->keys);
        memset(open->words + first, 0, GROUP * sizeof *open->words);
        return;
    }
    for (int64_t place = first; place < first + GROUP; place++) {
        if (owners[place] != NO_OWNER) {
            tt_free_copy(pass, place);
        }
    }
}

static void add_own_places(const tt_pass *pass, const uint8_t *owners, int owner)
{
    int64_t places[2 * GROUP];
    int count = 0;
    for (int64_t first = 0; first < pass->count; first += GROUP) {
        for (uint64_t own = places_owned(owners + first, owner); own != 0; own &= own - 1) {
            places[count++] = first + __builtin_ctzll(own);
        }
        if (count >= GROUP) {
            add_group(pass, places, count);
            count = 0;
        }
    }
    add_group(pass, places, count);
}

tt_status tt_run_by_owners(const tt_pass *given, bool in_parallel, tt_error *error)
{
    uint8_t *owners = malloc((size_t)given->count + 1);
    if (owners == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    const tt_pass pass = *given;
    TT_ASSERT(pass.count % GROUP == 0);
    const bool frees = !tt_is_dry(&pass) && (pass.kind != TT_PASS_DIAGNOSE || pass.frees_copies);
#pragma omp parallel firstprivate(pass) if (in_parallel)
    {
        const int count = (int)tt_min(omp_get_num_threads(), MOST_OWNERS);
#pragma omp for
        for (int64_t place = 0; place < pass.count; place++) {
            owners[place] = owner_of(&pass, place, count);
        }
        if (omp_get_thread_num() < count) {
            add_own_places(&pass, owners, omp_get_thread_num());
        }
        /* Apart, as the places of one cache line have several owners. */
        if (frees) {
#pragma omp barrier
#pragma omp for nowait
            for (int64_t first = 0; first < pass.count; first += GROUP) {
                free_group(&pass, owners, first);
            }
        }
    }
    free(owners);
    return TT_OK;
}
