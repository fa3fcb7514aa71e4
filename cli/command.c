/* Splitting a command line by a subcommand's option tables, and the help that they give. */
#include "cli/command.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, OPERAND = 1, FIRST_ROW = 256, HELP_COLUMN = 26 };

/* A subcommand's rows as getopt_long wants them. Row n has the code FIRST_ROW + n. */
typedef struct option_index {
    int count;
    const option_row *rows[MAX_OPTIONS];
    struct option entries[MAX_OPTIONS + 2];
} option_index;

static bool is_output(const option_row *row)
{
    return strcmp(row->name, "output") == 0;
}

static void index_options(const command *subcommand, option_index *index)
{
    for (int g = 0; g < MAX_OPTION_GROUPS && subcommand->groups[g].rows != NULL; g++) {
        for (const option_row *row = subcommand->groups[g].rows; row->name != NULL; row++) {
            const int n = index->count++;
            index->rows[n] = row;
            index->entries[n] = (struct option){
                row->name, row->value ? required_argument : no_argument, NULL, FIRST_ROW + n};
        }
    }
    index->entries[index->count] = (struct option){"help", no_argument, NULL, 'h'};
}

/* The row that `word` spells in full: an abbreviation could come to mean another option. */
static const option_row *find_row(const option_index *index, int code, const char *word)
{
    for (int n = 0; n < index->count; n++) {
        const option_row *row = index->rows[n];
        if (code == 'o' ? is_output(row)
                        : code == FIRST_ROW + n && strcspn(word + 2, "=") == strlen(row->name)) {
            return row;
        }
    }
    return NULL;
}

bool starts_section(const given_option *option)
{
    return strcmp(option->name, "and") == 0;
}

static bool is_in_last_section(const command_line *line, const char *name)
{
    for (int n = line->option_count - 1; n >= 0 && !starts_section(&line->options[n]); n--) {
        if (strcmp(line->options[n].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static tt_status add_option(const command *subcommand, const option_index *index, int code,
                            const char *word, command_line *line, tt_error *error)
{
    const int length = (int)strcspn(word, "=");
    if (code == 'o' && optarg == word + 2 && *optarg == '=') {
        optarg++;
    }
    if (code == ':' || (optarg != NULL && (*optarg == '\0' || strncmp(optarg, "--", 2) == 0))) {
        return FAIL(error, TT_BAD_INPUT, "%.*s needs a value", length, word);
    }
    if (code == '?' && optopt >= FIRST_ROW) {
        return FAIL(error, TT_BAD_INPUT, "%.*s takes no value", length, word);
    }
    const option_row *row = find_row(index, code, word);
    if (row == NULL) {
        return FAIL(error, TT_BAD_INPUT, "%s has no option %.*s; see tracktally %s --help",
                    subcommand->name, length, word, subcommand->name);
    }
    if (!row->repeats && is_in_last_section(line, row->name)) {
        return FAIL(error, TT_BAD_INPUT, "--%s is given twice", row->name);
    }
    line->options[line->option_count++] = (given_option){row->name, row->value ? optarg : ""};
    return TT_OK;
}

static tt_status check_operands(const command *subcommand, const command_line *line,
                                tt_error *error)
{
    if (line->operand_count < subcommand->min_operands) {
        return FAIL(error, TT_BAD_INPUT, "a file name is missing; usage: tracktally %s %s",
                    subcommand->name, subcommand->usage);
    }
    if (line->operand_count > subcommand->max_operands) {
        return FAIL(error, TT_BAD_INPUT, "unexpected argument '%s'; usage: tracktally %s %s",
                    line->operands[subcommand->max_operands], subcommand->name, subcommand->usage);
    }
    return TT_OK;
}

tt_status command_line_parse(const command *subcommand, int argc, char **argv, command_line *line,
                             tt_error *error)
{
    *line = (command_line){.operands = calloc(argc, sizeof *line->operands),
                           .options = calloc(argc, sizeof *line->options)};
    if (line->operands == NULL || line->options == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    option_index index = {0};
    index_options(subcommand, &index);
    while (!line->help) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, "-:ho:", index.entries, NULL);
        if (code == -1) {
            while (optind < argc) {
                line->operands[line->operand_count++] = argv[optind++];
            }
            return check_operands(subcommand, line, error);
        }
        if (code == 'h') {
            line->help = true;
        } else if (code == OPERAND) {
            line->operands[line->operand_count++] = optarg;
        } else {
            TRY(add_option(subcommand, &index, code, word, line, error));
        }
    }
    return TT_OK;
}

void command_line_free(command_line *line)
{
    free(line->operands);
    free(line->options);
}

static void print_row(const option_row *row)
{
    int column = printf("  %s--%s %s", is_output(row) ? "-o, " : "", row->name,
                        row->value ? row->value : "");
    if (column >= HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - column, "", row->help);
}

void command_print_help(const command *subcommand)
{
    printf("Usage: tracktally %s %s\n%s\n", subcommand->name, subcommand->usage,
           subcommand->summary);
    for (int g = 0; g < MAX_OPTION_GROUPS && subcommand->groups[g].rows != NULL; g++) {
        if (subcommand->groups[g].title != NULL) {
            printf("\n%s:\n", subcommand->groups[g].title);
        }
        for (const option_row *row = subcommand->groups[g].rows; row->name != NULL; row++) {
            print_row(row);
        }
    }
    if (subcommand->details != NULL) {
        printf("\n%s\n", subcommand->details);
    }
}
