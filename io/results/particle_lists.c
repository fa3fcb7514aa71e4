#include "io/results/particle_lists.h"

#include "io/core.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A name may itself end in a plus, as in "mu++pi+". */
static int name_length(const char *name)
{
    const int length = (int)strcspn(name, "+");
    return length + (name[length] == '+' && (name[length + 1] == '+' || !name[length + 1]));
}

static const char *next_name(const char *name)
{
    name += name_length(name);
    return name + (*name == '+');
}

static int order_names(const char *a, const char *b)
{
    const int order = strncmp(a, b, tt_min(name_length(a), name_length(b)));
    return order != 0 ? order : name_length(a) - name_length(b);
}

bool tt_particle_lists_match(const char *list, const char *other)
{
    if (!list || !other || strcmp(list, other) == 0) {
        return true;
    }
    bool have_common = false;
    for (const char *a = list; *a; a = next_name(a)) {
        for (const char *b = other; *b; b = next_name(b)) {
            have_common |= order_names(a, b) == 0;
        }
    }
    return have_common && *next_name(list) && *next_name(other);
}

tt_status tt_particle_list_join(char **list, const char *other, tt_error *error)
{
    if (!other || !*other) {
        return TT_OK;
    }
    const char *own = *list ? *list : "";
    const size_t size = strlen(own) + strlen(other) + 2;
    char *joined = calloc(size, 1);
    if (!joined) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (size_t used = 0; (*own || *other) && used < size;) {
        const int order = !*own ? 1 : !*other ? -1 : order_names(own, other);
        const char *name = order <= 0 ? own : other;
        used += snprintf(joined + used, size - used, "%s%.*s", used > 0 ? "+" : "",
                         name_length(name), name);
        own = order <= 0 ? next_name(own) : own;
        other = order >= 0 ? next_name(other) : other;
    }
    free(*list);
    *list = joined;
    return TT_OK;
}
