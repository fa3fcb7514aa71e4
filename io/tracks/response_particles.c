#include "io/tracks/response_particles.h"

#include "io/core.h"
#include "io/text/cells.h"
#include "io/tracks/particles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define FIRST_NUCLEUS_CODE 1e9
/* The PDG's lower codes are those of quarks; MCNP and OpenMC count their own kinds with them. */
enum { FIRST_PARTICLE_CODE = 11 };

static int32_t kind_in(const tt_table *table, const tt_line *row, int column)
{
    const tt_span cell = tt_table_cell(table, row, column);
    if (cell.start == cell.end) {
        return TT_ALL_PARTICLES;
    }
    const int32_t kind = tt_particle_read(cell, table->decimal_mark);
    return llabs(kind) >= FIRST_PARTICLE_CODE ? kind : TT_UNKNOWN_PARTICLE;
}

static bool has_name(int32_t kind)
{
    char number[16];
    return kind != TT_UNKNOWN_PARTICLE && tt_particle_name(kind, number) != number;
}

/* Whether a column tells the rows of several particles apart. As numbers they must include the
 * neutron's code, since 11 and 22 could be a response's values. */
static bool lists_particles(const tt_table *table, int column)
{
    const int32_t first = kind_in(table, &table->rows[0], column);
    bool is_mixed = false;
    bool is_certain = false;
    for (const tt_line *row = table->rows; row < table->rows + table->row_count; row++) {
        const int32_t kind = kind_in(table, row, column);
        double number;
        if (!has_name(kind)) {
            return false;
        }
        is_mixed |= kind != first;
        is_certain |= kind == TT_NEUTRON || !tt_table_peek(table, row, column, &number);
    }
    return is_mixed && is_certain;
}

/* Numbers that are no codes are those of a response by that name. Whole ones that differ are more
 * likely another program's codes, which must not leave two kinds in one table. */
static bool holds_response(const tt_table *table, int column)
{
    double first;
    if (!tt_table_peek(table, &table->rows[0], column, &first) ||
        has_name(kind_in(table, &table->rows[0], column)) || first >= FIRST_NUCLEUS_CODE) {
        return false;
    }
    bool are_whole = true;
    bool differ = false;
    for (const tt_line *row = table->rows; row < table->rows + table->row_count; row++) {
        double number = 0;
        are_whole &= !tt_table_peek(table, row, column, &number) || number == floor(number);
        differ |= number != first;
    }
    return !(are_whole && differ);
}

tt_status tt_particle_column_find(tt_particle_column *particles, const tt_table *table,
                                  const char *particle, tt_error *error)
{
    if (particle != NULL) {
        TT_TRY(tt_particle_parse(particle, &particles->wanted, error));
        particles->takes_all = particles->wanted == TT_ALL_PARTICLES;
    }
    const int named = tt_table_find(table, "particle");
    const bool is_response = named >= 0 && !particles->takes_all && holds_response(table, named);
    particles->column = is_response ? -1 : named;
    for (int column = 0; column < table->column_count; column++) {
        if (named < 0 && table->slots[column] < 0 && lists_particles(table, column)) {
            return TT_TABLE_FAIL(table, table->header_line, error,
                                 "column \"%.40s\" tells particles apart; call it \"particle\"",
                                 table->names[column]);
        }
    }
    return TT_OK;
}

int32_t tt_particle_column_read(tt_particle_column *particles, const tt_table *table,
                                const tt_line *row)
{
    if (particles->column < 0) {
        return TT_ALL_PARTICLES;
    }
    const int32_t kind = kind_in(table, row, particles->column);
    const tt_span cell = tt_table_cell(table, row, particles->column);
    char text[sizeof particles->first_text];
    snprintf(text, sizeof text, "%.*s", (int)(cell.end - cell.start), cell.start ? cell.start : "");
    if ((kind == TT_ALL_PARTICLES || kind == TT_UNKNOWN_PARTICLE) && particles->bad_line == 0) {
        particles->bad_line = row->number;
        memcpy(particles->bad_text, text, sizeof text);
    }
    if (particles->first == TT_ALL_PARTICLES) {
        particles->first = kind;
        memcpy(particles->first_text, text, sizeof text);
    } else if (kind != TT_ALL_PARTICLES) {
        particles->is_mixed |=
            kind != particles->first ||
            (kind == TT_UNKNOWN_PARTICLE && strcasecmp(text, particles->first_text) != 0);
    }
    particles->has_wanted |= kind == particles->wanted;
    return kind;
}

/* A column with one text all the way down may be a mere note, and need not name a particle. */
tt_status tt_particle_column_check(const tt_particle_column *particles, const tt_table *table,
                                   tt_error *error)
{
    if (particles->bad_line > 0 && (particles->takes_all || particles->is_mixed)) {
        return TT_TABLE_FAIL(table, particles->bad_line, error,
                             "particle is \"%s\"; every row needs " TT_PARTICLE_CHOICES,
                             particles->bad_text);
    }
    if (particles->takes_all || !(particles->is_mixed || has_name(particles->first))) {
        return TT_OK;
    }
    if (particles->wanted == TT_ALL_PARTICLES) {
        return !particles->is_mixed
                   ? TT_OK
                   : TT_TABLE_FAIL(
                         table, table->header_line, error,
                         "there are tables for several particles; tally with --particle all "
                         "or with one of them, or keep the rows of one");
    }
    char number[16];
    return particles->has_wanted
               ? TT_OK
               : TT_TABLE_FAIL(table, table->header_line, error,
                               "no row is for the particle %s, and the first is for %s",
                               tt_particle_name(particles->wanted, number), particles->first_text);
}

int32_t tt_particle_column_only_kind(const tt_particle_column *particles)
{
    return particles->is_mixed          ? particles->wanted
           : has_name(particles->first) ? particles->first
                                        : TT_ALL_PARTICLES;
}
