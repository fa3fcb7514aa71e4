#include "tally/collector/backlog.h"

#include <string.h>

static void add_if_lent(tt_backlog *own)
{
    const int loan = tt_borrow(own->loans, own->last_loan);
    if (loan < 0) {
        return;
    }
    const tt_sums spare = tt_copy_of(&own->loans->copies, loan);
    tt_add_far_scores(&spare, own->scores, own->count, own->exchange->prefetch);
    tt_give_back(own->loans, loan);
    tt_note_path(own->exchange->job, TT_BACKLOG);
    own->last_loan = loan;
    own->count = 0;
}

bool tt_backlog_take(void *backlog, const tt_score *scores, int count)
{
    tt_backlog *own = backlog;
    if (own->count >= TT_BACKLOG_DUE) {
        add_if_lent(own);
    }
    if (own->count + count > TT_BACKLOG_SCORES) {
        return false;
    }
    memcpy(&own->scores[own->count], scores, count * sizeof *scores);
    own->count += count;
    return true;
}

void tt_backlog_close(tt_backlog *backlog, int member)
{
    tt_exchange_send(backlog->exchange, member, backlog->scores, backlog->count);
    backlog->count = 0;
}
