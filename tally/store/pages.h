/* Sparse storage: a hash table gives each page of the address space a frame in a pool when it is
 * first touched.
 *
 * A page that finds the pool full has no frame for the whole launch, so either all of its scores
 * count or none. The launch is then repeated on a larger pool, for the new frames only. */
#ifndef TT_TALLY_STORE_PAGES_H
#define TT_TALLY_STORE_PAGES_H

#include "core/atomic.h"

enum { TT_PAGE_BITS = 6, TT_PAGE_WORDS = 1 << TT_PAGE_BITS, TT_QUICK_PROBES = 8 };

/* A table entry is 0, or the page's number plus one above its frame or one of these marks. */
enum {
    TT_FRAME_BITS = 27,
    TT_FRAME_MASK = (1 << TT_FRAME_BITS) - 1,
    TT_FRAME_PENDING = TT_FRAME_MASK,
    TT_NO_FRAME = TT_FRAME_MASK - 1,
    TT_MAX_FRAMES = TT_NO_FRAME
};

typedef struct tt_pages {
    uint64_t *table; /* NULL in dense storage */
    int32_t table_bits;
    int64_t *page_in_frame;
    uint64_t *claims; /* frames asked for: more than `capacity` once the pool has overflowed */
    uint64_t *full;   /* set once it has; apart, so that reading it does not hold up claims */
    int64_t capacity;
    int64_t first_frame; /* earlier frames got their scores before the launch was repeated */
} tt_pages;

TT_INLINE uint64_t *tt_page_entry(const tt_pages *pages, int64_t page, int64_t probe)
{
    const uint64_t home =
        ((uint64_t)page * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - pages->table_bits);
    return &pages->table[(home + (uint64_t)probe) & ((UINT64_C(1) << pages->table_bits) - 1)];
}

TT_INLINE uint64_t tt_page_key(int64_t page)
{
    return (uint64_t)(page + 1) << TT_FRAME_BITS;
}

/* Tries to give an empty entry to a page. Returns what the entry holds afterwards. */
TT_INLINE uint64_t tt_claim_entry(const tt_pages *pages, uint64_t *entry, int64_t page)
{
    if (tt_atomic_load(pages->full) != 0) {
        /* Whoever got a frame had marked their entry before the pool filled. */
        tt_fence();
        return tt_atomic_load(entry);
    }
    const uint64_t rival = tt_atomic_swap_if(entry, 0, tt_page_key(page) | TT_FRAME_PENDING);
    if (rival != 0) {
        return rival;
    }
    uint64_t frame = tt_take_number(pages->claims);
    if (frame < (uint64_t)pages->capacity) {
        pages->page_in_frame[frame] = page;
    } else {
        frame = TT_NO_FRAME;
        tt_fence();
        tt_atomic_store(pages->full, 1);
    }
    tt_atomic_store(entry, tt_page_key(page) | frame);
    return tt_page_key(page) | frame;
}

/* The page's frame, or -1 if it has none and, if `claim` is set, cannot get one. */
TT_OUTLINE int64_t tt_seek_frame(const tt_pages *pages, int64_t page, bool claim)
{
    for (int64_t probe = 0; probe >> pages->table_bits == 0; probe++) {
        uint64_t *entry = tt_page_entry(pages, page, probe);
        uint64_t found = tt_atomic_load(entry);
        if (found == 0 && claim) {
            found = tt_claim_entry(pages, entry, page);
        }
        if (found == 0) {
            return -1;
        }
        if ((found & ~(uint64_t)TT_FRAME_MASK) == tt_page_key(page)) {
            while ((found & TT_FRAME_MASK) == TT_FRAME_PENDING) {
                found = tt_atomic_load(entry);
            }
            const int64_t frame = (int64_t)(found & TT_FRAME_MASK);
            return frame == TT_NO_FRAME ? -1 : frame;
        }
    }
    return -1;
}

/* The same. Nearly every call finds a frame in a few probes, and needs none of the claim's code. */
TT_INLINE int64_t tt_frame_of(const tt_pages *pages, int64_t page, bool claim)
{
    TT_NO_UNROLL
    for (int probe = 0; probe < TT_QUICK_PROBES; probe++) {
        const uint64_t found = tt_atomic_load(tt_page_entry(pages, page, probe));
        const uint64_t frame = found ^ tt_page_key(page);
        if (frame < TT_MAX_FRAMES) {
            return (int64_t)frame;
        }
        if (found == 0 || frame <= TT_FRAME_MASK) {
            break;
        }
    }
    return tt_seek_frame(pages, page, claim);
}

/* Enters a frame that is already in use into a fresh table. */
TT_INLINE void tt_enter_frame(const tt_pages *pages, int64_t frame)
{
    const int64_t page = pages->page_in_frame[frame];
    const uint64_t entry = tt_page_key(page) | (uint64_t)frame;
    int64_t probe = 0;
    while (tt_atomic_swap_if(tt_page_entry(pages, page, probe), 0, entry) != 0) {
        probe++;
    }
}

TT_INLINE int64_t tt_place_in_frame(const tt_pages *pages, int64_t frame, int64_t address)
{
    return frame < pages->first_frame ? -1
                                      : frame * TT_PAGE_WORDS + (address & (TT_PAGE_WORDS - 1));
}

/* Where an address is kept in the pool, or -1 if its score is not to be added in this launch. */
TT_INLINE int64_t tt_place_of(const tt_pages *pages, int64_t address, bool claim)
{
    return tt_place_in_frame(pages, tt_frame_of(pages, address >> TT_PAGE_BITS, claim), address);
}

/* The same with a claim, in two halves, so that the waits for several first probes overlap. */
TT_INLINE uint64_t tt_first_probe(const tt_pages *pages, int64_t address)
{
    return tt_atomic_load(tt_page_entry(pages, address >> TT_PAGE_BITS, 0));
}

TT_INLINE int64_t tt_place_after_probe(const tt_pages *pages, int64_t address, uint64_t found)
{
    const int64_t page = address >> TT_PAGE_BITS;
    const uint64_t frame = found ^ tt_page_key(page);
    return tt_place_in_frame(
        pages, frame < TT_MAX_FRAMES ? (int64_t)frame : tt_frame_of(pages, page, true), address);
}

/* The address that is kept at a place of dense or sparse storage. */
TT_INLINE int64_t tt_address_at(const tt_pages *pages, int64_t place)
{
    if (!pages->table) {
        return place;
    }
    return pages->page_in_frame[place >> TT_PAGE_BITS] * TT_PAGE_WORDS +
           (place & (TT_PAGE_WORDS - 1));
}

#endif
