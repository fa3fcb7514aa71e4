/* Whether error bars can be trusted, from the scores of single histories. Part of <tracktally.h>.
 *
 * Set `diagnose` in tt_tally_details. Every segment then needs its `history`, also in
 * tt_tally_score, and within a batch that must not fall. A history may go on over several calls.
 * docs/diagnosis.md has the formulas, and the few calls that such a tally refuses. */
#ifndef TRACKTALLY_DIAGNOSIS_H
#define TRACKTALLY_DIAGNOSIS_H

#ifndef TRACKTALLY_H
#error "include <tracktally.h>"
#endif

/* Has the diagnosis call the segments' `history` by `number`, and count on from there for those
 * after it, as when they hold positions. Call it before they are scored. It replaces what was said
 * of that history and later ones. The histories of tt_tally_run keep the walk's numbers. */
TT_API tt_status tt_tally_number_histories(tt_tally *tally, int64_t history, int64_t number,
                                           tt_error *error);

/* Of one bin and column. Without a score it is 0, 0 and -1. */
typedef struct tt_diagnosis {
    double vov;          /* the relative variance of the variance */
    double top_share;    /* the largest score of a history, over the total */
    int64_t top_history; /* whose that was; the lowest of equals */
} tt_diagnosis;

/* Like tt_tally_read. Refused while the open batch holds segments, as are the two below. */
TT_API tt_status tt_tally_read_diagnosis(tt_tally *tally, const tt_box *box, int32_t group,
                                         int32_t column, tt_diagnosis *diagnoses, tt_error *error);
/* Like tt_tally_read_bins. */
TT_API tt_status tt_tally_diagnose_bins(tt_tally *tally, int64_t count, const int64_t *bins,
                                        tt_diagnosis *diagnoses, tt_error *error);

/* A bin fails if its relative error or its vov is over this. */
#define TT_FAILING_LEVEL 0.1
#define TT_MAX_SUSPECTS 5

/* The top history of some failing bins. */
typedef struct tt_suspect {
    int64_t history, bins;
    double score;     /* the sizes of its scores in those bins, added up; not per history */
    int64_t bin;      /* the one where it scored most, */
    double top_share; /* and its share of that one */
} tt_suspect;

/* Set `size` to sizeof(tt_verdict). With one batch, relative errors are those of the histories. */
typedef struct tt_verdict {
    size_t size;
    int64_t scored_bins;
    int64_t high_error_bins, high_vov_bins, failing_bins; /* the last: those of either */
    int64_t suspect_count;
    tt_suspect suspects[TT_MAX_SUSPECTS]; /* by falling score */
} tt_verdict;

/* Tests every bin of one column, and finds the worst histories. */
TT_API tt_status tt_tally_verdict(tt_tally *tally, int32_t column, tt_verdict *verdict,
                                  tt_error *error);

#endif
