/* All that libtracktally-io may use of libtracktally besides its public calls: the macros and
 * inline functions of these headers, and their functions that are marked TT_PRIVATE_API. Those are
 * exported, but may change in any release, so the two libraries must be of one version. */
#ifndef TT_IO_CORE_H
#define TT_IO_CORE_H

#include "core/arrays.h"
#include "core/chord.h"
#include "core/error.h"
#include "core/fields.h"
#include "core/interpolation.h"
#include "core/invariant.h"
#include "core/numbers.h"
#include "core/segment.h"
#include "walk/identity.h"

#endif
