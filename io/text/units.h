/* Units, as options and the names of columns give them. */
#ifndef TT_IO_TEXT_UNITS_H
#define TT_IO_TEXT_UNITS_H

#include "io/text/lines.h"

typedef enum tt_dimension { TT_OF_LENGTH, TT_OF_ENERGY, TT_OF_TIME, TT_DIMENSIONS } tt_dimension;

typedef struct tt_unit {
    const char *name;
    tt_dimension dimension;
    int exponent; /* it is 10^exponent cm, eV or s */
    bool refused; /* known only so that it is not taken for a part of a name */
} tt_unit;

/* The unit of this name, or NULL. Only meV and MeV are told apart by letter case. */
const tt_unit *tt_unit_find(tt_span name);
/* The same, but NULL too unless it is of this dimension, and not refused. */
const tt_unit *tt_unit_of(tt_span name, tt_dimension dimension);
/* The units of a dimension, for a message: "um, mm, cm or m". */
const char *tt_unit_choices(tt_dimension dimension);
/* The value times 10^exponent. Up to 15 digits it is what the text would be with its mark moved,
 * so that 4.1 MeV lies on a group edge of 4.1e6 eV, which the plain product misses. */
double tt_shift_decimal(double value, int exponent);

/* The parts of a column's name: "x (mm)", "E[MeV]", "x_mm" or "E/MeV". */
typedef struct tt_heading {
    tt_span name, unit; /* the unit may be empty */
    bool bracketed;     /* only then may it be none that tt_unit_find knows */
} tt_heading;

tt_heading tt_heading_split(tt_span text);

#endif
