/* Reporting failures to the caller. */
#ifndef TT_CORE_ERROR_H
#define TT_CORE_ERROR_H

#include "core/qualifiers.h"
#include "tracktally.h"

TT_BEGIN_C
TT_PRIVATE_API void tt_describe_error(tt_error *error, tt_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
TT_END_C

/* Describes a failure and has its status as value. A macro, so that analysers see that value. */
#define TT_FAIL(error, status, ...) (tt_describe_error((error), (status), __VA_ARGS__), (status))

#define TT_OUT_OF_MEMORY(error) TT_FAIL((error), TT_NO_RESOURCE, "out of memory")

/* Returns from a public function if an argument that it needs is NULL. */
#define TT_NEED(argument, error)                                                                   \
    do {                                                                                           \
        if ((argument) == NULL) {                                                                  \
            return TT_FAIL((error), TT_BAD_INPUT, "the argument `%s` is NULL", #argument);         \
        }                                                                                          \
    } while (0)

/* The same if a struct that carries its size has another than this library's. */
#define TT_NEED_SIZE(argument, type, error)                                                        \
    do {                                                                                           \
        if ((argument)->size != sizeof(type)) {                                                    \
            return TT_FAIL((error), TT_BAD_INPUT,                                                  \
                           "%s has a size of %zu, and this library knows that of %zu", #type,      \
                           (argument)->size, sizeof(type));                                        \
        }                                                                                          \
    } while (0)

/* Returns from the calling function if `call` fails. */
#define TT_TRY(call)                                                                               \
    do {                                                                                           \
        const tt_status tried_status = (call);                                                     \
        if (tried_status != TT_OK) {                                                               \
            return tried_status;                                                                   \
        }                                                                                          \
    } while (0)

#endif
