/* Scores that a member has traced and not yet added. Where members outnumber the spare sums, each
 * borrows only to add a long list, which takes a fifth of the time that tracing it did. */
#ifndef TT_TALLY_COLLECTOR_BACKLOG_H
#define TT_TALLY_COLLECTOR_BACKLOG_H

#include "tally/collector/loans.h"
#include "tally/kernels/openmp/exchange.h"

/* A long list pays for fetching a hot spot from the core that had it last. A member asks for a loan
 * from the first length, and goes on tracing up to the second. */
enum { TT_BACKLOG_DUE = 1 << 14, TT_BACKLOG_SCORES = 1 << 15 };

/* Start from zeros, and set `loans` and `exchange`. Scores are by place, as the exchange's are. */
typedef struct tt_backlog {
    _Alignas(2 * TT_CACHE_LINE) tt_loans *loans;
    const tt_exchange *exchange;
    int last_loan, count;
    _Alignas(TT_CACHE_LINE) tt_score scores[TT_BACKLOG_SCORES];
} tt_backlog;

/* A worker's `divert`. False if the backlog is full and no spare is free. */
bool tt_backlog_take(void *backlog, const tt_score *scores, int count);
/* Sends what is left through the exchange. */
void tt_backlog_close(tt_backlog *backlog, int member);

#endif
