#include "bench/scratch.h"

#include "core/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tt_status scratch_create(scratch_path *folder, tt_error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    snprintf(folder->text, sizeof folder->text, "%s/tracktally-XXXXXX", parent);
    if (mkdtemp(folder->text) == NULL) {
        return TT_FAIL(error, TT_NO_RESOURCE, "cannot make a folder in %s: %s", parent,
                       strerror(errno));
    }
    return TT_OK;
}

scratch_path scratch_file(const scratch_path *folder, const char *name)
{
    scratch_path file;
    snprintf(file.text, sizeof file.text, "%s/%s", folder->text, name);
    return file;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_remove(const scratch_path *folder)
{
    nftw(folder->text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
