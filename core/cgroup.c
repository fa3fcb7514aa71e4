#include "core/cgroup.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t lower_by_file(size_t limit, const char *path)
{
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return limit;
    }
    char text[32];
    const size_t bytes = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    fclose(file);
    return bytes > 0 && bytes < limit ? bytes : limit; /* "max" reads as 0 */
}

/* A container may see its own group at the mount, and none of the folders that lead to it. */
static size_t lower_by_group(size_t limit, const char *mount, const char *hierarchy, char *group,
                             const char *name)
{
    for (char *end = strchr(group, '\0'); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s/%s", mount, hierarchy, group, name);
        limit = lower_by_file(limit, path);
    }
    return limit;
}

size_t tt_cgroup_memory_limit(const char *membership, const char *mount)
{
    size_t limit = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (file == NULL) {
        return limit;
    }
    /* Each line is ID:CONTROLLERS:GROUP. Version 2 names no controllers. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, file) != NULL;) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group != NULL && *controllers == '\0') {
            limit = lower_by_group(limit, mount, "", group, "memory.max");
        } else if (group != NULL && strstr(controllers, "memory") != NULL) {
            limit = lower_by_group(limit, mount, "/memory", group, "memory.limit_in_bytes");
        }
    }
    fclose(file);
    return limit;
}
