/* tracktally kernels */
#include "cli/command.h"

static int list_kernels(const command_line *line, tt_error *error)
{
    (void)line;
    (void)error;
    for (int n = 0; n < tt_kernel_count(); n++) {
        const tt_kernel_info kernel = tt_kernel_describe(n);
        printf("%-18s%s%s\n", kernel.name, kernel.obstacle ? "unavailable: " : "ready",
               kernel.obstacle ? kernel.obstacle : "");
        printf("%-18s%s%s\n", "", kernel.description,
               kernel.curved_meshes ? "" : " (Cartesian meshes only)");
    }
    printf("%-18sready\n%-18spicks one of these for the input at hand (the default)\n", "auto", "");
    return TT_OK;
}

const command kernels_command = {
    .name = "kernels",
    .usage = "",
    .summary = "List the kernels that are built, which can run here, and why not.",
    .run = list_kernels,
};
