#include "io/tracks/column_options.h"

#include "io/text/cells.h"

#include <stdlib.h>

const char *tt_unit_option(tt_dimension dimension)
{
    static const char *const options[TT_DIMENSIONS] = {"--length-unit", "--energy-unit",
                                                       "--time-unit"};
    return options[dimension];
}

static tt_status parse_pair(tt_column_options *options, char *pair, tt_error *error)
{
    char *equals = strchr(pair, '=');
    int role = 0;
    while (equals != NULL && role < TT_ROLE_COUNT &&
           !tt_cell_is(tt_trim((tt_span){pair, equals}), tt_column_names[role])) {
        role++;
    }
    if (equals == NULL || role == TT_ROLE_COUNT) {
        return TT_FAIL(error, TT_BAD_INPUT,
                       "--columns has \"%.60s\"; expected NAME=COLUMN, where NAME is one of x y z "
                       "u v w x0 y0 z0 x1 y1 z1 length energy weight material history particle "
                       "time time_end",
                       pair);
    }
    if (options->named[role] != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "--columns gives %s twice", tt_column_names[role]);
    }
    const tt_span column = tt_trim(tt_span_of(equals + 1));
    pair[column.end - pair] = '\0';
    options->named[role] = column.start;
    return TT_OK;
}

static tt_status parse_columns(tt_column_options *options, const char *columns, tt_error *error)
{
    if (columns != NULL && (options->text = strdup(columns)) == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (char *rest = options->text; rest != NULL;) {
        TT_TRY(parse_pair(options, strsep(&rest, ","), error));
    }
    const char **word = options->header_words;
    for (int role = 0; role < TT_ROLE_COUNT; role++) {
        /* A title is too likely to hold "particle" or "time". */
        if (role < TT_PARTICLE_COLUMN) {
            *word++ = tt_column_names[role];
        }
        if (options->named[role] != NULL && options->named[role][0] != '\0') {
            *word++ = options->named[role];
        }
    }
    return TT_OK;
}

tt_status tt_column_options_parse(tt_column_options *options, const tt_track_details *details,
                                  const char *particle, tt_error *error)
{
    *options = (tt_column_options){.needed = details->needed, .edge_rule = details->edge_rule};
    const char *const units[TT_DIMENSIONS] = {details->length_unit, details->energy_unit,
                                              details->time_unit};
    for (tt_dimension dimension = 0; dimension < TT_DIMENSIONS; dimension++) {
        const char *name = units[dimension];
        options->units[dimension] = name != NULL ? tt_unit_of(tt_span_of(name), dimension) : NULL;
        if (name != NULL && options->units[dimension] == NULL) {
            return TT_FAIL(error, TT_BAD_INPUT, "%s %.40s: expected %s", tt_unit_option(dimension),
                           name, tt_unit_choices(dimension));
        }
    }
    const bool is_listed = details->particle_count != 0;
    if (is_listed && (details->particle_count < 0 || details->particles == NULL)) {
        return TT_FAIL(error, TT_BAD_INPUT, "the list of particles is NULL, or its count negative");
    }
    TT_TRY(tt_wanted_kinds_parse(&options->wanted, is_listed ? details->particle_count : 1,
                                 is_listed ? details->particles : &particle, error));
    options->needed |= options->wanted.named_count > 0 ? TT_PARTICLE : 0;
    return parse_columns(options, details->columns, error);
}

void tt_column_options_free(tt_column_options *options)
{
    free(options->text);
    tt_wanted_kinds_free(&options->wanted);
}
