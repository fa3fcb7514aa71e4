/* What users are told of a mesh's faulty cells. */
#include "tracktally.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add_line(char *text, size_t size, int64_t first, int64_t count, const char *fault)
{
    if (count == 0 || text == NULL || size == 0) {
        return;
    }
    char others[64] = "";
    if (count > 1) {
        snprintf(others, sizeof others, " (and %" PRId64 " more)", count - 1);
    }
    const size_t used = strlen(text);
    snprintf(text + used, size - used, "%scell %" PRId64 "%s %s", used > 0 ? "\n" : "", first,
             others, fault);
}

bool tt_mesh_warning(const tt_mesh *mesh, char *text, size_t size)
{
    if (text != NULL && size > 0) {
        text[0] = '\0';
    }
    const tt_cell_faults *faults = tt_mesh_faults(mesh);
    if (faults == NULL) {
        return false;
    }
    add_line(text, size, faults->first_flat, faults->flat,
             "has no volume; it scores nothing, and its flux is given as 0");
    add_line(text, size, faults->first_thin, faults->thin,
             "has no volume but for the rounding of its corners; its flux means little");
    char overlap[256];
    snprintf(overlap, sizeof overlap,
             "overlaps another, cell %" PRId64 "; a track scores in only one of the two there, so "
             "their fluxes are too low. Fuse the bodies or remove repeated cells in the mesher",
             faults->first_overlap[1]);
    add_line(text, size, faults->first_overlap[0], faults->overlapping, overlap);
    return faults->flat + faults->thin + faults->overlapping > 0;
}
