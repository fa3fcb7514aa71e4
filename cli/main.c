/* The tracktally command: finds the subcommand, runs it and reports its failure. */
#include "cli/command.h"

#include <errno.h>
#include <string.h>

extern const command kernels_command;

static const command *const commands[] = {
    &kernels_command,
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
          "Exit status: 0 fine, 1 results disagree, 2 bad input or usage,\n"
          "3 out of memory, disk or device.\n",
          stream);
}

static int run_command(const command *subcommand, int argc, char **argv, tt_error *error)
{
    command_line line;
    int status = command_line_parse(subcommand, argc, argv, &line, error);
    if (status == TT_OK && line.help) {
        command_print_help(subcommand);
    } else if (status == TT_OK) {
        status = subcommand->run(&line, error);
    }
    command_line_free(&line);
    return status;
}

static int dispatch(int argc, char **argv, tt_error *error)
{
    if (argc < 2) {
        print_overview(stderr);
        return FAIL(error, TT_BAD_INPUT, "a command is missing");
    }
    for (int n = 0; n < COMMAND_COUNT; n++) {
        if (strcmp(argv[1], commands[n]->name) == 0) {
            return run_command(commands[n], argc - 1, argv + 1, error);
        }
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("tracktally %s\n", tt_version());
    } else if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_overview(stdout);
    } else {
        return FAIL(error, TT_BAD_INPUT, "unknown command '%s'; see tracktally --help", argv[1]);
    }
    return TT_OK;
}

int main(int argc, char **argv)
{
    tt_error error = {0};
    int status = dispatch(argc, argv, &error);
    if (status <= EXIT_DISAGREEMENT && (fflush(stdout) != 0 || ferror(stdout))) {
        status = FAIL(&error, TT_NO_RESOURCE, "cannot write standard output: %s", strerror(errno));
    }
    if (status > EXIT_DISAGREEMENT) {
        fprintf(stderr, "tracktally: %s\n", error.message);
    }
    return status;
}
