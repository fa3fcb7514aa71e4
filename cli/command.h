/* What a subcommand is, and how it reads its command line. */
#ifndef TT_CLI_COMMAND_H
#define TT_CLI_COMMAND_H

#include "tracktally.h"

#include <stdio.h>

/* The one exit status that is not a tt_status. */
enum { EXIT_DISAGREEMENT = 1 };

/* Describes a failure, printf style, and has its status as value. */
#define FAIL(error, code, ...)                                                                     \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (error)->segment = -1,       \
     (error)->status = (code))

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const tt_status outcome = (call);                                                          \
        if (outcome != TT_OK) {                                                                    \
            return outcome;                                                                        \
        }                                                                                          \
    } while (0)

/* A row of an option table. A table ends with {0}. */
typedef struct option_row {
    const char *name;  /* without the dashes; "output" is also -o */
    const char *value; /* what the help calls its value; NULL for a flag */
    const char *help;
    bool repeats;
} option_row;

typedef struct option_group {
    const char *title;
    const option_row *rows;
} option_group;

typedef struct given_option {
    const char *name, *value; /* a flag's value is "" */
} given_option;

typedef struct command_line {
    int operand_count, option_count;
    const char **operands;
    given_option *options;
    bool help;
} command_line;

enum { MAX_OPTION_GROUPS = 8, ANY_NUMBER = INT32_MAX };

typedef struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line */
    const char *details; /* lines that end the help, or NULL */
    option_group groups[MAX_OPTION_GROUPS];
    int min_operands, max_operands;
    bool on_every_rank; /* under mpirun; otherwise only the first rank runs it */
    /* Returns the exit status. The caller prints `error` if that is 2 or 3. */
    int (*run)(const command_line *line, tt_error *error);
} command;

/* Checks the arguments from the subcommand's name on. Free `line` whatever the outcome. */
tt_status command_line_parse(const command *subcommand, int argc, char **argv, command_line *line,
                             tt_error *error);
void command_line_free(command_line *line);
void command_print_help(const command *subcommand);

/* Whether this is --and, after which any option may be given again. */
bool starts_section(const given_option *option);
/* The value that an option was given the nth time (from 0), or NULL. */
const char *option_nth(const command_line *line, const char *name, int n);
/* An option's value, or NULL if it is absent. */
const char *option_text(const command_line *line, const char *name);

/* These leave the result alone if the option is absent, so set its default first. */

/* A whole number, which may be written like 1e7. */
tt_status option_count(const command_line *line, const char *name, int64_t min, int64_t max,
                       int64_t *value, tt_error *error);
/* A finite number. */
tt_status option_real(const command_line *line, const char *name, double *value, tt_error *error);
/* The index of the value among `choices`, which end with NULL. */
tt_status option_choice(const command_line *line, const char *name, const char *const *choices,
                        int *index, tt_error *error);

/* Whether `text` is exactly `count` finite numbers with `separator` between them.
 * A number may be a multiple of pi, such as 3pi/2. */
bool parse_reals(const char *text, char separator, int64_t count, double *values);
/* Whether `text` is a whole number from 0 to 2^64 - 1. */
bool parse_whole(const char *text, uint64_t *value);

/* Refuses an output that is one of the operands, or that cannot be created. */
tt_status check_output_path(const command_line *line, const char *path, tt_error *error);
/* Prints a warning for each -o that would mislead. */
void warn_of_outputs(const command_line *line, const tt_tally *tally);
/* Whether two outputs, which need not exist yet, would be one file. */
bool is_same_place(const char *path, const char *other);

#endif
