/* Invariants, which the sanitizer build checks. Other builds keep none: the library never exits. */
#ifndef TT_CORE_INVARIANT_H
#define TT_CORE_INVARIANT_H

#ifdef TT_CHECK_INVARIANTS
#include <assert.h>
#define TT_ASSERT(condition) assert(condition)
#else
#define TT_ASSERT(condition) ((void)sizeof(condition))
#endif

#endif
