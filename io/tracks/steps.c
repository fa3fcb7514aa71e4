#include "io/tracks/steps.h"

/* As u and v, this marks a converted step whose direction is still to be chosen. */
#define POINT_MARK DBL_TRUE_MIN

enum { STEPS_WORTH_THREADS = 2048 };

static void head_along_z(const tt_column_choice *choice, tt_segment *step)
{
    tt_head_along_z(step, choice->edge_rule);
    if (choice->marks_points) {
        step->direction[0] = step->direction[1] = POINT_MARK;
    }
}

/* Whether a path is shorter than its chord by more than four digits, or two decimals of the file's
 * unit, explain. */
static bool is_too_short(const tt_column_choice *choice, double path, double chord,
                         const double start[3])
{
    const double shortfall = 0.99 * chord - 2e-3 * sqrt(tt_square_norm(start)) - path;
    bool too_short = shortfall > 0;
    for (int field = 0; field <= TT_LENGTH_COLUMN && too_short; field++) {
        too_short = shortfall > tt_shift_decimal(0.02, choice->exponent[field]);
    }
    return too_short;
}

/* The step's direction holds its end. */
static tt_status join_ends(const tt_column_choice *choice, tt_segment *step,
                           tt_step_lengths *lengths, tt_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        const bool starts_well = tt_is_finite(step->position[axis]);
        if (!starts_well || !tt_is_finite(step->direction[axis])) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s is %g; it must be a finite number",
                           tt_column_names[(starts_well ? TT_X1_COLUMN : TT_X0_COLUMN) + axis],
                           (starts_well ? step->direction : step->position)[axis]);
        }
        step->direction[axis] -= step->position[axis];
    }
    const double chord = sqrt(tt_square_norm(step->direction));
    const bool has_path = choice->column[TT_LENGTH_COLUMN] >= 0;
    const double path = has_path ? step->length : chord;
    if (path < 0 || is_too_short(choice, path, chord, step->position)) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "length is %g cm, but the ends are %g cm apart, and no path is shorter; "
                       "check the columns and their units",
                       path, chord);
    }
    *lengths = (tt_step_lengths){.path = path, .chord = chord};
    if (!tt_spread_over_chord(step, chord, has_path)) {
        head_along_z(choice, step);
    }
    return TT_OK;
}

static tt_status convert(const tt_column_choice *choice, tt_segment *step, tt_step_lengths *lengths,
                         tt_error *error)
{
    double *const values[] = {&step->position[0],  &step->position[1],  &step->position[2],
                              &step->direction[0], &step->direction[1], &step->direction[2],
                              &step->length,       &step->energy};
    for (int field = 0; field <= TT_ENERGY_COLUMN; field++) {
        if (choice->exponent[field] != 0) {
            *values[field] = tt_shift_decimal(*values[field], choice->exponent[field]);
        }
    }
    if (choice->ends) {
        return join_ends(choice, step, lengths, error);
    }
    if ((step->length == 0 && !tt_is_unit(step->direction)) ||
        (step->direction[0] == POINT_MARK && step->direction[1] == POINT_MARK)) {
        head_along_z(choice, step);
    }
    return TT_OK;
}

tt_status tt_steps_convert(const tt_column_choice *choice, const tt_array_buffer *chunk,
                           tt_step_lengths *totals, tt_error *error)
{
    bool converts_all = choice->ends;
    for (int field = 0; field <= TT_ENERGY_COLUMN; field++) {
        converts_all |= choice->exponent[field] != 0;
    }
    const tt_arrays steps = tt_arrays_in(chunk);
    int64_t bad = INT64_MAX;
    double path = 0;
    double chord = 0;
    const bool threaded = converts_all && steps.count > STEPS_WORTH_THREADS;
#pragma omp parallel for reduction(min : bad) reduction(+ : path, chord) if (threaded)
    for (int64_t index = 0; index < steps.count; index++) {
        if (!converts_all && steps.length[index] != 0 && steps.u[index] != POINT_MARK) {
            continue;
        }
        tt_segment step = tt_timed_segment_in(&steps, index);
        tt_step_lengths lengths = {0};
        if (convert(choice, &step, &lengths, NULL) == TT_OK) {
            path += lengths.path;
            chord += lengths.chord;
            tt_array_buffer_put(chunk, index, &step);
        } else {
            bad = tt_min(bad, index);
        }
    }
    if (bad == INT64_MAX) {
        totals->path += path;
        totals->chord += chord;
        return TT_OK;
    }
    tt_segment step = tt_timed_segment_in(&steps, bad);
    convert(choice, &step, &(tt_step_lengths){0}, error);
    error->segment = bad;
    return TT_BAD_INPUT;
}
