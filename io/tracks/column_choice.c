#include "io/tracks/column_choice.h"

#include "io/text/cells.h"
#include "io/tracks/particles.h"

#include <ctype.h>

enum { LISTED_LOOKALIKES = 5 };

typedef struct chooser {
    const tt_column_options *options;
    const tt_headings *headings;
    int found[TT_ROLE_COUNT], twin[TT_ROLE_COUNT]; /* columns, or -1 */
    int roles[TT_ROW_FIELDS];                      /* the one that fills each field */
    tt_column_choice *choice;
} chooser;

/* TT_DIMENSIONS for a role that has no unit. */
static tt_dimension dimension_of(int role)
{
    if (role < TT_U_COLUMN || role == TT_LENGTH_COLUMN ||
        (role >= TT_X0_COLUMN && role < TT_PARTICLE_COLUMN)) {
        return TT_OF_LENGTH;
    }
    return role == TT_ENERGY_COLUMN ? TT_OF_ENERGY
           : role >= TT_TIME_COLUMN ? TT_OF_TIME
                                    : TT_DIMENSIONS;
}

static bool is_named(const chooser *work, int role)
{
    return work->options->named[role] != NULL;
}

static const char *name_of(const chooser *work, int role)
{
    return is_named(work, role) ? work->options->named[role] : tt_column_names[role];
}

/* The role that --columns gives a column, or -1. */
static int claimant(const chooser *work, int column)
{
    for (int role = 0; role < TT_ROLE_COUNT; role++) {
        if (is_named(work, role) && work->found[role] == column) {
            return role;
        }
    }
    return -1;
}

static bool matches_with_unit(const chooser *work, int role, tt_span text)
{
    const tt_heading heading = tt_heading_split(text);
    if (role == TT_ENERGY_COLUMN && !is_named(work, role) && tt_cell_is(heading.name, "E")) {
        return tt_unit_of(heading.unit, TT_OF_ENERGY) != NULL;
    }
    return tt_cell_is(heading.name, name_of(work, role)) &&
           (dimension_of(role) != TT_DIMENSIONS || is_named(work, role) ||
            tt_cell_is(heading.unit, "-") || tt_cell_is(heading.unit, ""));
}

/* A column of just the role's name comes before one that adds a unit. */
static void find(chooser *work, int role)
{
    const char *name = name_of(work, role);
    for (int with_unit = 0; with_unit < 2 && work->found[role] < 0 && *name != '\0'; with_unit++) {
        for (int column = 0; column < work->headings->count && work->twin[role] < 0; column++) {
            const tt_span text = tt_span_of(work->headings->names[column]);
            if ((with_unit ? matches_with_unit(work, role, text) : tt_cell_is(text, name)) &&
                (is_named(work, role) || claimant(work, column) < 0)) {
                *(work->found[role] < 0 ? &work->found[role] : &work->twin[role]) = column;
            }
        }
    }
}

static tt_status check_found(const chooser *work, int role, tt_error *error)
{
    if (work->twin[role] >= 0) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "columns %d and %d are both named \"%.40s\"; remove or rename one",
                       work->found[role] + 1, work->twin[role] + 1, name_of(work, role));
    }
    if (work->found[role] >= 0) {
        return TT_OK;
    }
    char list[200] = "";
    size_t size = 0;
    for (int column = 0; column < work->headings->count && size < sizeof list; column++) {
        size += snprintf(list + size, sizeof list - size, "%s%s", column > 0 ? ", " : "",
                         work->headings->names[column]);
    }
    const char *other_way = "";
    if (role <= TT_LENGTH_COLUMN && !is_named(work, role)) {
        other_way = "; for steps given by their two ends, name x0, y0, z0, x1, y1 and z1";
    } else if (role == TT_TIME_END_COLUMN) {
        other_way = "; or with --columns time_end= that each step scores at its time";
    }
    const char *name = *name_of(work, role) != '\0' ? name_of(work, role) : tt_column_names[role];
    return TT_FAIL(error, TT_BAD_INPUT,
                   "there is no column \"%.40s\"; say with --columns %s=COLUMN which of these it "
                   "is: %s%s",
                   name, tt_column_names[role], list, other_way);
}

static tt_status find_all(chooser *work, tt_error *error)
{
    memset(work->found, -1, sizeof work->found);
    memset(work->twin, -1, sizeof work->twin);
    for (int role = 0; role < TT_ROLE_COUNT; role++) {
        if (!is_named(work, role) || *name_of(work, role) == '\0') {
            continue;
        }
        find(work, role);
        TT_TRY(check_found(work, role, error));
        const int first = claimant(work, work->found[role]);
        if (first != role) {
            return TT_FAIL(error, TT_BAD_INPUT, "--columns gives \"%.40s\" to both %s and %s",
                           name_of(work, role), tt_column_names[first], tt_column_names[role]);
        }
    }
    for (int role = 0; role < TT_ROLE_COUNT; role++) {
        if (!is_named(work, role)) {
            find(work, role);
        }
    }
    return TT_OK;
}

/* Start, direction and length if the file has them all, unless --columns asks for the ends. */
static void choose_roles(chooser *work)
{
    bool directed = true;
    for (int field = 0; field < TT_FIELD_COUNT; field++) {
        work->roles[field] = field;
        directed &= field > TT_LENGTH_COLUMN || work->found[field] >= 0;
    }
    work->roles[TT_TIME_FIELD] = TT_TIME_COLUMN;
    work->roles[TT_TIME_END_FIELD] = TT_TIME_END_COLUMN;
    for (int end = TT_X1_COLUMN; end < TT_X1_COLUMN + 3; end++) {
        work->choice->ends |= work->found[end] >= 0 && (!directed || is_named(work, end));
    }
    const bool ends = work->choice->ends;
    for (int axis = 0; axis < 3; axis++) {
        const int start = TT_X0_COLUMN + axis;
        const bool has_plain = work->found[axis] >= 0;
        const bool has_start = work->found[start] >= 0;
        if (has_plain ? has_start && !is_named(work, axis) && (ends || is_named(work, start))
                      : has_start || ends) {
            work->roles[axis] = start;
        }
        work->roles[TT_U_COLUMN + axis] = (ends ? TT_X1_COLUMN : TT_U_COLUMN) + axis;
    }
}

/* The unit that a role's column states; NULL if it states none. */
static tt_status read_unit(const chooser *work, int role, const tt_unit **unit, tt_error *error)
{
    const tt_dimension dimension = dimension_of(role);
    const int column = work->found[role];
    const char *name = work->headings->names[column];
    tt_heading heading = tt_heading_split(tt_span_of(name));
    if (work->headings->units != NULL && work->headings->units[column] != NULL) {
        heading = (tt_heading){.unit = tt_span_of(work->headings->units[column])};
    }
    *unit = tt_unit_of(heading.unit, dimension);
    const tt_unit *other = tt_unit_find(heading.unit);
    /* In a name that the user gave, such as pos[0] or step_s, the end may be no unit at all. */
    const bool is_part_of_name =
        is_named(work, role) &&
        (other == NULL ? work->options->units[dimension] != NULL : other->dimension != dimension);
    if (*unit != NULL || heading.unit.start == heading.unit.end || is_part_of_name) {
        return TT_OK;
    }
    const bool option_helps = is_named(work, role) && other == NULL;
    return TT_FAIL(error, TT_BAD_INPUT, "column \"%.40s\" is in \"%.*s\"; expected %s%s%s", name,
                   (int)tt_min(heading.unit.end - heading.unit.start, 40), heading.unit.start,
                   tt_unit_choices(dimension), option_helps ? ", there or in " : "",
                   option_helps ? tt_unit_option(dimension) : "");
}

/* Sets the units of fields `first` to `last` that are of this dimension. */
static tt_status choose_units(chooser *work, tt_dimension dimension, int first, int last,
                              tt_error *error)
{
    const tt_unit *given = work->options->units[dimension];
    const char *unstated = NULL;
    const char *foreign = NULL;
    for (int field = first; field <= last; field++) {
        const int role = work->roles[field];
        if (work->found[role] < 0 || dimension_of(role) != dimension) {
            continue;
        }
        const char *name = work->headings->names[work->found[role]];
        const tt_unit *unit;
        TT_TRY(read_unit(work, role, &unit, error));
        if (unit != NULL && given != NULL && unit->exponent != given->exponent) {
            return TT_FAIL(error, TT_BAD_INPUT, "column \"%.40s\" is in %s, but %s says %s", name,
                           unit->name, tt_unit_option(dimension), given->name);
        }
        unit = unit != NULL ? unit : given;
        work->choice->exponent[field] = unit != NULL ? unit->exponent : 0;
        unstated = unit == NULL && unstated == NULL ? name : unstated;
        foreign = unit != NULL && unit->exponent != 0 ? name : foreign;
    }
    work->choice->assumes[dimension] = unstated != NULL;
    if (unstated != NULL && work->headings->unit_doubt != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s; give %s (%s) for column \"%.40s\"",
                       work->headings->unit_doubt, tt_unit_option(dimension),
                       tt_unit_choices(dimension), unstated);
    }
    if (unstated != NULL && foreign != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "column \"%.40s\" has a unit and \"%.40s\" has none; add it, or give %s",
                       foreign, unstated, tt_unit_option(dimension));
    }
    return TT_OK;
}

static bool is_used(const chooser *work, int column)
{
    bool used = claimant(work, column) >= 0;
    for (int field = 0; field < TT_FIELD_COUNT; field++) {
        used |= work->found[work->roles[field]] == column;
    }
    return used;
}

static bool holds_a_stem(const char *name, const char *const *stems)
{
    while (*stems != NULL && strcasestr(name, *stems) == NULL) {
        stems++;
    }
    return *stems != NULL;
}

/* Lists the unused columns whose names hold a stem. Among lengths a step's comes first, since a
 * track's is the sum of its steps so far. */
static int list_lookalikes(const chooser *work, int role, const char *const *stems,
                           const char *names[LISTED_LOOKALIKES])
{
    int count = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int column = 0; column < work->headings->count && count < LISTED_LOOKALIKES;
             column++) {
            const char *name = work->headings->names[column];
            const bool leads = role == TT_LENGTH_COLUMN && strcasestr(name, "step") != NULL;
            if (leads == (pass == 0) && !is_used(work, column) && holds_a_stem(name, stems)) {
                names[count++] = name;
            }
        }
    }
    return count;
}

static tt_status fail_lookalikes(int role, int count, const char *const *names, tt_error *error)
{
    char others[LISTED_LOOKALIKES * 48] = "";
    size_t size = 0;
    for (int index = 1; index < count; index++) {
        size += snprintf(others + size, sizeof others - size, "%s\"%.40s\"%s",
                         index == 1 ? " (as would " : ", ", names[index],
                         index == count - 1 ? ")" : "");
    }
    const char *meant = tt_column_names[role];
    return TT_FAIL(error, TT_BAD_INPUT,
                   "column \"%.40s\" looks like the %s, and would be ignored%s; give --columns "
                   "'%s=%.40s' if it is %s, or --columns %s= if the file has none",
                   names[0], meant, others, meant, names[0],
                   role == TT_LENGTH_COLUMN ? "the step's own and not its track's" : "that", meant);
}

/* Under another name these would pass for extra columns, and the result would change unseen. */
static tt_status refuse_lookalikes(const chooser *work, tt_error *error)
{
    static const struct {
        int role;
        const char *stems[7];
    } lookalikes[] = {
        {TT_WEIGHT_COLUMN, {"weight", "wgt", "wght", "wt"}},
        {TT_HISTORY_COLUMN, {"hist", "nps", "event", "evt"}},
        {TT_LENGTH_COLUMN, {"len", "path", "stepl", "step_l", "stepsize", "step_size"}}};
    for (size_t index = 0; index < sizeof lookalikes / sizeof *lookalikes; index++) {
        const int role = lookalikes[index].role;
        if (work->found[role] >= 0 || is_named(work, role)) {
            continue;
        }
        const char *names[LISTED_LOOKALIKES];
        int count = list_lookalikes(work, role, lookalikes[index].stems, names);
        const int w = work->found[TT_U_COLUMN + 2];
        if (count == 0 && role == TT_WEIGHT_COLUMN && w >= 0 && work->found[TT_U_COLUMN] < 0) {
            names[count++] = work->headings->names[w]; /* a w with no u */
        }
        if (count > 0) {
            return fail_lookalikes(role, count, names, error);
        }
    }
    return TT_OK;
}

/* Passes on the fault of a column that is needed. Any other is left out. */
static tt_status fail_or_leave_out(chooser *work, int role, unsigned flag, const tt_error *fault,
                                   tt_error *error)
{
    if (work->options->needed & flag) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s", fault->message);
    }
    if (work->found[role] >= 0) {
        snprintf(work->choice->left_out[dimension_of(role)], sizeof *work->choice->left_out, "%s",
                 fault->message);
    }
    work->found[role] = -1;
    return TT_OK;
}

/* Energies that are not needed are left out if their unit is in doubt, or if only a unit in its
 * name marks their column, which may then hold anything. */
static tt_status choose_energy(chooser *work, tt_error *error)
{
    const tt_column_options *options = work->options;
    const int column = work->found[TT_ENERGY_COLUMN];
    work->choice->is_energy_optional =
        column >= 0 && !is_named(work, TT_ENERGY_COLUMN) &&
        (work->headings->is_energy_optional ||
         !tt_cell_is(tt_span_of(work->headings->names[column]), tt_column_names[TT_ENERGY_COLUMN]));
    if (work->choice->is_energy_optional && !(options->needed & TT_ENERGY) && !options->keeps_all) {
        work->found[TT_ENERGY_COLUMN] = -1;
        return TT_OK;
    }
    tt_error fault;
    if (check_found(work, TT_ENERGY_COLUMN, &fault) == TT_OK &&
        choose_units(work, TT_OF_ENERGY, TT_ENERGY_COLUMN, TT_ENERGY_COLUMN, &fault) == TT_OK) {
        return TT_OK;
    }
    return fail_or_leave_out(work, TT_ENERGY_COLUMN, TT_ENERGY, &fault, error);
}

static tt_status choose_times(chooser *work, tt_error *error)
{
    if ((work->options->needed & TT_TIME) || work->options->keeps_all) {
        const bool has_no_end = *name_of(work, TT_TIME_END_COLUMN) == '\0';
        tt_error fault;
        if (check_found(work, TT_TIME_COLUMN, &fault) == TT_OK &&
            (has_no_end || check_found(work, TT_TIME_END_COLUMN, &fault) == TT_OK) &&
            choose_units(work, TT_OF_TIME, TT_TIME_FIELD, TT_TIME_END_FIELD, &fault) == TT_OK) {
            return TT_OK;
        }
        TT_TRY(fail_or_leave_out(work, TT_TIME_COLUMN, TT_TIME, &fault, error));
    }
    work->found[TT_TIME_COLUMN] = work->found[TT_TIME_END_COLUMN] = -1;
    return TT_OK;
}

/* The short names count only whole: stepID holds "pid". */
static bool looks_like_particle(const char *name)
{
    static const char *const stems[] = {
        "pdg",          "particlename", "particletype", "particleid",
        "particlecode", "particlekind", "species",      NULL};
    static const char *const short_names[] = {"pid",    "ptype",    "pname",   "pcode",
                                              "partid", "parttype", "partname"};
    char letters[64] = "";
    for (size_t size = 0; *name != '\0' && size < sizeof letters - 1; name++) {
        if (isalpha((unsigned char)*name)) {
            letters[size++] = *name;
        }
    }
    bool looks = holds_a_stem(letters, stems);
    for (size_t index = 0; index < sizeof short_names / sizeof *short_names; index++) {
        looks |= tt_cell_is(tt_span_of(letters), short_names[index]);
    }
    return looks;
}

static tt_status choose_particle(const chooser *work, tt_error *error)
{
    tt_column_choice *choice = work->choice;
    choice->particle = work->found[TT_PARTICLE_COLUMN];
    choice->like_particle = -1;
    const bool is_missing = choice->particle < 0 && !is_named(work, TT_PARTICLE_COLUMN);
    for (int column = 0; is_missing && column < work->headings->count; column++) {
        if (looks_like_particle(work->headings->names[column]) && !is_used(work, column)) {
            choice->like_particle = column;
            break;
        }
    }
    return work->options->needed & TT_PARTICLE ? check_found(work, TT_PARTICLE_COLUMN, error)
                                               : TT_OK;
}

tt_status tt_columns_choose(const tt_column_options *options, const tt_headings *headings,
                            tt_column_choice *choice, tt_error *error)
{
    *choice =
        (tt_column_choice){.edge_rule = options->edge_rule, .marks_points = options->keeps_all};
    chooser work = {.options = options, .headings = headings, .choice = choice};
    TT_TRY(find_all(&work, error));
    choose_roles(&work);
    for (int field = 0; field < TT_FIELD_COUNT; field++) {
        const bool required =
            field < TT_LENGTH_COLUMN + !choice->ends || (options->needed & tt_column_flag(field));
        if (field != TT_ENERGY_COLUMN && (required || work.found[field] >= 0)) {
            TT_TRY(check_found(&work, work.roles[field], error));
        }
    }
    TT_TRY(refuse_lookalikes(&work, error));
    TT_TRY(choose_particle(&work, error));
    TT_TRY(choose_units(&work, TT_OF_LENGTH, 0, TT_LENGTH_COLUMN, error));
    TT_TRY(choose_energy(&work, error));
    TT_TRY(choose_times(&work, error));
    for (int field = 0; field < TT_ROW_FIELDS; field++) {
        choice->column[field] = work.found[work.roles[field]];
        choice->fields |= choice->column[field] >= 0 ? tt_column_flag(field) : 0;
    }
    const bool uses_kinds = (options->needed & TT_PARTICLE) || options->keeps_all;
    choice->fields |= uses_kinds && choice->particle >= 0 ? TT_PARTICLE : 0;
    /* The weight is what spreads a true length over its chord. */
    choice->fields |= choice->ends && choice->column[TT_LENGTH_COLUMN] >= 0 ? TT_WEIGHT : 0;
    return TT_OK;
}
