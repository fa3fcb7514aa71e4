/* Which bins of a result a view takes. Each axis of the result varies, is held, or is summed. */
#ifndef TT_IO_RESULTS_VIEW_CUT_H
#define TT_IO_RESULTS_VIEW_CUT_H

#include "io/results/rows.h"
#include "io/results/section.h"

enum { TT_CUT_AXES = TT_INDICES };

typedef enum tt_axis_role { TT_HELD = 0, TT_VARYING, TT_SUMMED } tt_axis_role;

typedef struct tt_cut {
    tt_rows rows;
    int quantity;
    double origin[3]; /* as in tt_view */
    tt_axis_role role[TT_CUT_AXES];
    double index[TT_CUT_AXES]; /* of the held axes */
    tt_probe probe;            /* on tetrahedra, this picks the cells of a map or line instead */
} tt_cut;

/* Chooses the cut in a pass or two over the rows, and leaves them open at the first.
 * Start from zeros, and close the rows whatever happens. */
tt_status tt_cut_choose(tt_cut *cut, const char *path, const tt_view_options *options,
                        tt_error *error);
/* Whether the present row scored and is in the cut. */
bool tt_cut_takes_row(const tt_cut *cut);

#endif
