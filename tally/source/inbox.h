/* A device buffer that kernels append segments to, so that only the device knows how many it holds.
 *
 * The host keeps account of the room that it has promised, and has the inbox scored when that runs
 * out. Each segment takes a ticket from a counter. The counter jumps whenever the inbox is sealed,
 * so a kernel that appends too late finds no room, and is reported. */
#ifndef TT_TALLY_SOURCE_INBOX_H
#define TT_TALLY_SOURCE_INBOX_H

#include "core/memory.h"
#include "tally/source/labels.h"
#include "tally/source/slots.h"

#define TT_TICKET_JUMP (UINT64_C(1) << 40)

typedef struct tt_inbox_state {
    uint64_t tickets;
    uint32_t sealed_count;
    /* For a tally with a sieve: */
    uint32_t pieces_written, leftovers;
    uint64_t pieces_claimed;
} tt_inbox_state;

typedef struct tt_inbox {
    tt_block block, state;
    tt_block pieces, leftovers; /* for a tally with a sieve */
    tt_array_buffer room;       /* lies in the block; its count is what has been promised */
    int64_t largest_call;
    uint64_t first_ticket;
    bool was_lent; /* to a caller's kernel, which may report to the tally at any time */
} tt_inbox;

TT_BEGIN_C
/* Queues the counting of what the inbox holds, into `sealed_count`, and starts its next filling. */
tt_status tt_inbox_seal(tt_inbox *inbox, void *stream, tt_error *error);
/* Queues the appending of the live slots among `count` from `first`. */
tt_status tt_inbox_convert(const tt_inbox *inbox, const tt_appender *to,
                           const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                           int64_t count, void *stream, tt_error *error);
TT_END_C

#endif
