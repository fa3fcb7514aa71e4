/* The limit that a container or a batch system puts on this process's memory. */
#ifndef TT_CORE_CGROUP_H
#define TT_CORE_CGROUP_H

#include <stddef.h>

/* The lowest limit, in bytes, of the control groups that the file `membership` lists and of those
 * above them, in the hierarchies under `mount`. SIZE_MAX if there is none. */
size_t tt_cgroup_memory_limit(const char *membership, const char *mount);

#endif
