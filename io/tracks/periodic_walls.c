#include "io/tracks/periodic_walls.h"

#include "io/core.h"

/* As a share of the coordinates: far above their rounding, and far below a chance fit. */
#define FIT 1e-10
/* Smaller sines than these magnify rounding too much to learn from. */
#define LEAST_COMPONENT 1e-3
#define LEAST_SINE 0.05

typedef struct vector {
    double at[3];
} vector;

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double norm(const double a[3])
{
    return sqrt(tt_square_norm(a));
}

static vector plus(const double a[3], double factor, const double b[3])
{
    return (vector){{a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]}};
}

static vector step_of(const tt_state *state)
{
    return plus(state[1].position, -1, state->position);
}

static bool keeps_direction(const tt_state *state)
{
    return norm(plus(state[1].direction, -1, state->direction).at) <= TT_SAME_COSINE;
}

/* The length of the flight if it ends at this point, or NaN if that is not on its way. */
static double length_to(const tt_state *state, const double end[3])
{
    const vector step = plus(end, -1, state->position);
    const double length = dot(step.at, state->direction) / tt_square_norm(state->direction);
    const double slack = FIT * (norm(state->position) + norm(state[1].position) + norm(end));
    return length >= -slack && norm(plus(step.at, -length, state->direction).at) <= slack
               ? fmax(length, 0)
               : NAN;
}

double tt_length_if_straight(const tt_state *state)
{
    const vector step = step_of(state);
    const double length = norm(step.at);
    const double aside = norm(plus(step.at, -length / norm(state->direction), state->direction).at);
    return aside > TT_SMALLEST_JUMP + FIT * length ? NAN : length;
}

bool tt_flight_falls_back(const tt_state *state)
{
    const vector step = step_of(state);
    return norm(plus(step.at, norm(step.at), state->direction).at) <= TT_SMALLEST_JUMP;
}

/* OpenMC turns position and direction alike, about a coordinate axis. */
double tt_length_if_turned(const tt_state *state)
{
    const double *before = state->direction;
    const double *after = state[1].direction;
    const double *entry = state[1].position;
    for (int axis = 0; axis < 3 && !keeps_direction(state); axis++) {
        const int a = (axis + 1) % 3;
        const int b = (axis + 2) % 3;
        const double square = after[a] * after[a] + after[b] * after[b];
        const double cosine = (before[a] * after[a] + before[b] * after[b]) / square;
        const double sine = (before[b] * after[a] - before[a] * after[b]) / square;
        double end[3];
        end[axis] = entry[axis];
        end[a] = cosine * entry[a] - sine * entry[b];
        end[b] = sine * entry[a] + cosine * entry[b];
        const double length =
            fabs(before[axis] - after[axis]) <= TT_SAME_COSINE ? length_to(state, end) : NAN;
        if (!isnan(length)) {
            return length;
        }
    }
    return NAN;
}

/* Through the wall or, if the flight heads the other way, through its partner. */
static double length_through(const tt_wall *wall, const tt_state *state)
{
    const bool partner = dot(wall->shift, state->direction) > 0;
    const vector end = plus(state[1].position, partner ? 1 : -1, wall->shift);
    const vector off_wall = plus(partner ? end.at : state[1].position, -1, wall->entry);
    return fabs(dot(off_wall.at, wall->shift)) < TT_SMALLEST_JUMP * norm(wall->shift)
               ? length_to(state, end.at)
               : NAN;
}

double tt_length_if_shifted(const tt_walls *walls, const tt_state *state)
{
    double length = NAN;
    for (int at = 0; at < walls->count && isnan(length) && keeps_direction(state); at++) {
        length = length_through(&walls->walls[at], state);
    }
    return length;
}

/* Keeps the wall that this shift of a flight implies, if it explains that flight and the other. */
static bool try_wall(tt_walls *walls, const tt_state *state, vector shift, const tt_state *other)
{
    tt_wall wall;
    for (int axis = 0; axis < 3; axis++) {
        wall.shift[axis] = shift.at[axis];
        wall.entry[axis] = state[1].position[axis];
    }
    const bool fits = walls->count < TT_MAX_WALLS && norm(shift.at) > TT_SMALLEST_JUMP &&
                      !isnan(length_through(&wall, state) + length_through(&wall, other));
    if (fits) {
        walls->walls[walls->count++] = wall;
    }
    return fits;
}

void tt_walls_learn_with_length(tt_walls *walls, const tt_state *state, double length)
{
    try_wall(walls, state, plus(step_of(state).at, -length, state->direction), state);
}

/* A shift along one axis leaves two to give the length, and each checks the other. */
static bool learn_along_axis(tt_walls *walls, const tt_state *state, int axis)
{
    const double *u = state->direction;
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    if (fabs(u[a]) < LEAST_COMPONENT || fabs(u[b]) < LEAST_COMPONENT) {
        return false;
    }
    const vector step = step_of(state);
    const double length = (step.at[a] * u[a] + step.at[b] * u[b]) / (u[a] * u[a] + u[b] * u[b]);
    vector shift = {{0}};
    shift.at[axis] = step.at[axis] - length * u[axis];
    return try_wall(walls, state, shift, state);
}

/* A flight's shift lies on the line step - length * direction, so two flights through one wall
 * give it as the point where their lines meet. `sign` is -1 if the other met the wall's partner. */
static bool learn_from_two(tt_walls *walls, const tt_state *state, const tt_state *other,
                           double sign)
{
    const double *u = state->direction;
    const double *v = other->direction;
    const vector across = plus(u, -dot(u, v) / dot(v, v), v);
    if (norm(across.at) < LEAST_SINE) {
        return false;
    }
    const vector step = step_of(state);
    const vector gap = plus(step.at, -sign, step_of(other).at);
    const double length = dot(gap.at, across.at) / dot(u, across.at);
    return try_wall(walls, state, plus(step.at, -length, u), other);
}

void tt_walls_learn(tt_walls *walls, const tt_state *state)
{
    if (!keeps_direction(state) || learn_along_axis(walls, state, 0) ||
        learn_along_axis(walls, state, 1) || learn_along_axis(walls, state, 2)) {
        return;
    }
    for (int64_t at = 0; at < tt_min(walls->unexplained, TT_UNEXPLAINED_FLIGHTS); at++) {
        if (learn_from_two(walls, state, walls->flights[at], 1) ||
            learn_from_two(walls, state, walls->flights[at], -1)) {
            return;
        }
    }
    tt_state *kept = walls->flights[walls->unexplained++ % TT_UNEXPLAINED_FLIGHTS];
    kept[0] = state[0];
    kept[1] = state[1];
}
