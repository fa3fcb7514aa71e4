/* A hash table with quadratic probing that gives single addresses a place, for sums that are scored
 * once and then folded. Most words of a page would stay empty in those.
 *
 * An address's home rises with it, give or take a window. Addresses that are scored at about the
 * same time then lie near each other, and so in a cache, however large the table is. */
#ifndef TT_TALLY_STORE_WORD_TABLE_H
#define TT_TALLY_STORE_WORD_TABLE_H

#include "core/atomic.h"

/* A table that is half full needs a few dozen probes at worst. */
enum { TT_MOST_WORD_PROBES = 128, TT_PROBES_BETWEEN_LOOKS = 16, TT_SECTOR_WORDS = 4 };

typedef struct tt_word_table {
    uint64_t *keys; /* by place: 0, or its address plus one. NULL: there is no table */
    uint64_t *full; /* set once an address has found no place; the sums are then incomplete */
    int64_t places; /* whole sectors */
    uint32_t window_sectors;
    double sectors_per_address;
} tt_word_table;

TT_INLINE int64_t tt_home_of_word(const tt_word_table *table, int64_t address)
{
    const int64_t first = address & -TT_SECTOR_WORDS;
    uint64_t hash = (uint64_t)first * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32;
    const int64_t sector = (int64_t)((double)first * table->sectors_per_address) +
                           (int64_t)(hash * table->window_sectors >> 32);
    /* Rotated, since a mesh may use only some words of each sector. */
    const int64_t word = (int64_t)(((uint64_t)address + hash) % TT_SECTOR_WORDS);
    const int64_t place = sector * TT_SECTOR_WORDS + word;
    return place < table->places ? place : place - table->places;
}

/* The place of an address, or -1 if it has none and cannot get one. */
TT_INLINE int64_t tt_claim_word(const tt_word_table *table, int64_t address)
{
    const uint64_t key = (uint64_t)address + 1;
    int64_t place = tt_home_of_word(table, address);
    TT_NO_UNROLL
    for (int probe = 1; probe <= TT_MOST_WORD_PROBES; probe++) {
        const uint64_t found = tt_atomic_swap_if(&table->keys[place], 0, key);
        if (found == 0 || found == key) {
            return place;
        }
        if (probe % TT_PROBES_BETWEEN_LOOKS == 0 && tt_atomic_load(table->full) != 0) {
            return -1;
        }
        /* A warp waits for its longest search, so runs of full places must not form. */
        place += (int64_t)probe * TT_SECTOR_WORDS;
        while (place >= table->places) {
            place -= table->places;
        }
    }
    tt_atomic_store(table->full, 1);
    return -1;
}

#endif
