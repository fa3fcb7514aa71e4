/* What the lines above a table's first row say, besides a header of known names. */
#ifndef TT_IO_TEXT_TITLES_H
#define TT_IO_TEXT_TITLES_H

#include "io/text/units.h"

/* Whether the line has a unit for each column, and not only cm, eV and s. */
bool tt_is_row_of_units(tt_span line, char separator);
/* Whether three words in a row differ as posX, posY and posZ do, which no sentence's words do. */
bool tt_names_the_axes(tt_span line);
/* Whether it does so among enough names for a header, and not to give values: "nx ny nz = 8 8 8".
 */
bool tt_lists_columns(tt_span line);
/* A unit of this dimension, other than ours, that the line mentions on its own; NULL if none. One
 * after a number, as in "5 mm of lead", says nothing of the table. */
const tt_unit *tt_unit_mentioned(tt_span line, tt_dimension dimension);

#endif
