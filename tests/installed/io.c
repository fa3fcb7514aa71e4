/* Passes objects and errors between the two installed libraries. Its argument is a problem file. */
#include <stdio.h>
#include <string.h>
#include <tracktally.h>

static bool run_and_reopen(const char *problem, tt_error *error)
{
    const char *path = "installed.h5";
    tt_walk *walk = NULL;
    tt_mesh *mesh = NULL;
    tt_tally *tally = NULL;
    tt_result *result = NULL;
    const bool done = tt_walk_read_problem(problem, 1, &walk, error) == TT_OK &&
                      tt_mesh_create_cube(4, 50, &mesh, error) == TT_OK &&
                      tt_tally_create(&(tt_tally_options){.mesh = mesh}, &tally, error) == TT_OK &&
                      tt_tally_run(tally, walk, 0, 100, error) == TT_OK &&
                      tt_tally_end_batch(tally, 100, error) == TT_OK &&
                      tt_results_write(tally, 1, &path, &(tt_write_options){0}, error) == TT_OK &&
                      tt_result_open(path, &result, error) == TT_OK &&
                      tt_result_describe(result)->counts.histories == 100;
    tt_result_close(result);
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    tt_walk_destroy(walk);
    return done;
}

int main(int argc, char **argv)
{
    tt_error error = {0};
    if (argc == 2 && run_and_reopen(argv[1], &error) && !run_and_reopen("absent.json", &error) &&
        strstr(error.message, "absent.json") != NULL) {
        return 0;
    }
    fprintf(stderr, "failed: %s\n", error.message);
    return 1;
}
