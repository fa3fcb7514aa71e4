/* The tracktally command: finds the subcommand, runs it and reports its failure. */
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/ranks/ranks.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

extern const command walk_command, tally_command, convert_command, extract_command, run_command,
    compare_command, merge_command, plot_command, audit_command, kernels_command;

static const command *const commands[] = {
    &walk_command,    &tally_command, &convert_command, &extract_command, &run_command,
    &compare_command, &merge_command, &plot_command,    &audit_command,   &kernels_command,
};
enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void print_overview(FILE *stream)
{
    fputs("Usage: tracktally COMMAND [OPTIONS]\n"
          "The track-length mesh tally of Monte Carlo particle transport.\n\nCommands:\n",
          stream);
    for (int n = 0; n < COMMAND_COUNT; n++) {
        fprintf(stream, "  %-9s%s\n", commands[n]->name, commands[n]->summary);
    }
    fputs("\nExample:\n  tracktally run --histories 1e6 --cube 21,0.5 -o flux.csv\n\n"
          "tracktally COMMAND --help lists a command's options; --version prints the version.\n"
          "Under mpirun or srun, run and tally share the work, unless TRACKTALLY_MPI=0.\n"
          "Exit status: 0 fine, 1 results disagree, 2 bad input or usage,\n"
          "3 out of memory, disk or device.\n",
          stream);
}

static int execute(const command *subcommand, int argc, char **argv, tt_error *error)
{
    command_line line;
    int status = command_line_parse(subcommand, argc, argv, &line, error);
    if (status == TT_OK && !line.help) {
        status = subcommand->run(&line, error);
    } else if (status == TT_OK && rank_index() == 0) {
        command_print_help(subcommand);
    }
    command_line_free(&line);
    return status;
}

static const command *find_command(const char *name)
{
    for (int n = 0; n < COMMAND_COUNT; n++) {
        if (strcmp(name, commands[n]->name) == 0) {
            return commands[n];
        }
    }
    return NULL;
}

static int dispatch(int argc, char **argv, tt_error *error)
{
    const char *name = argc > 1 ? argv[1] : "";
    const command *subcommand = find_command(name);
    if ((subcommand == NULL || !subcommand->on_every_rank) && !ranks_split_up()) {
        return TT_OK;
    }
    if (subcommand != NULL) {
        return execute(subcommand, argc - 1, argv + 1, error);
    }
    if (strcmp(name, "--version") == 0) {
        printf("tracktally %s\n", tt_version());
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_overview(stdout);
    } else if (argc < 2) {
        print_overview(stderr);
        return FAIL(error, TT_BAD_INPUT, "a command is missing");
    } else {
        return FAIL(error, TT_BAD_INPUT, "unknown command '%s'; see tracktally --help", name);
    }
    return TT_OK;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then fails a write, as a full disk does */
    tt_error error = {0};
    int status = ranks_start(argv, &error);
    if (status == TT_OK) {
        status = dispatch(argc, argv, &error);
    }
    if (status <= EXIT_DISAGREEMENT && (fflush(stdout) != 0 || ferror(stdout))) {
        status = FAIL(&error, TT_NO_RESOURCE, "cannot write standard output: %s", strerror(errno));
    }
    if (status != EXIT_DISAGREEMENT) {
        status = ranks_agree((tt_status)status, &error);
    }
    if (status > EXIT_DISAGREEMENT && rank_index() == 0) {
        progress_clear();
        fprintf(stderr, "tracktally: %s\n", error.message);
    }
    ranks_finish();
    return status;
}
