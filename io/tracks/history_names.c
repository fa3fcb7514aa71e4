#include "io/tracks/history_names.h"

#include <stdlib.h>
#include <string.h>

static tt_history_identity identity_in(const tt_name_run *run, int64_t position)
{
    tt_history_identity identity = run->first;
    identity.number += position - run->position;
    identity.particle += identity.batch > 0 ? position - run->position : 0;
    return identity;
}

tt_status tt_history_names_add(tt_history_names *names, int64_t position,
                               tt_history_identity identity, tt_error *error)
{
    if (names->count > 0) {
        const tt_history_identity expected = identity_in(&names->runs[names->count - 1], position);
        if (memcmp(&expected, &identity, sizeof identity) == 0) {
            return TT_OK;
        }
    }
    if (names->count == names->capacity) {
        const int64_t capacity = 2 * names->capacity + 16;
        tt_name_run *runs = realloc(names->runs, capacity * sizeof *runs);
        if (runs == NULL) {
            return TT_OUT_OF_MEMORY(error);
        }
        names->runs = runs;
        names->capacity = capacity;
    }
    names->runs[names->count++] = (tt_name_run){position, identity};
    return TT_OK;
}

tt_history_identity tt_history_names_find(const tt_history_names *names, int64_t position)
{
    if (names->count == 0 || position < names->runs->position) {
        return (tt_history_identity){.number = position};
    }
    const tt_name_run *run = names->runs;
    for (int64_t count = names->count; count > 1; count -= count / 2) {
        run += run[count / 2].position <= position ? count / 2 : 0;
    }
    return identity_in(run, position);
}

void tt_history_names_free(tt_history_names *names)
{
    free(names->runs);
    *names = (tt_history_names){0};
}
