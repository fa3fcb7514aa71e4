#include "cli/options/sections.h"

#include "cli/options/mesh.h"

#include <stdlib.h>
#include <string.h>

const option_row section_rows[] = {
    {"and", NULL, "start another tally, with its own mesh, bins, responses and outputs", true},
    {0},
};

typedef enum option_scope {
    SCOPE_SECTION,
    SCOPE_ONWARD, /* until it is given again */
    SCOPE_PASS    /* wherever it stands */
} option_scope;

static bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(name, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

static option_scope scope_of(const char *name)
{
    static const char *const own[] = {"energy", "time", "materials", "response", "output", NULL};
    static const char *const onward[] = {"particle", "interpolation", "source-rate",
                                         "diagnose", "exact",         "storage",
                                         "kernel",   "nonzero",       NULL};
    for (const option_row *row = mesh_rows; row->name != NULL; row++) {
        if (strcmp(name, row->name) == 0) {
            return SCOPE_SECTION;
        }
    }
    return is_among(name, own) ? SCOPE_SECTION : is_among(name, onward) ? SCOPE_ONWARD : SCOPE_PASS;
}

int section_count(const command_line *line)
{
    int count = 1;
    for (int n = 0; n < line->option_count; n++) {
        count += starts_section(&line->options[n]);
    }
    return count;
}

static tt_status take_shared(const given_option *option, command_line *section, tt_error *error)
{
    int place = 0;
    while (place < section->option_count &&
           strcmp(section->options[place].name, option->name) != 0) {
        place++;
    }
    if (place == section->option_count) {
        section->option_count++;
    } else if (scope_of(option->name) == SCOPE_PASS &&
               strcmp(section->options[place].value, option->value) != 0) {
        return FAIL(error, TT_BAD_INPUT,
                    "--%s is given as %.200s and as %.200s, but the tallies of a pass share it; "
                    "give it once",
                    option->name, section->options[place].value, option->value);
    }
    section->options[place] = *option;
    return TT_OK;
}

tt_status section_line(const command_line *line, int index, command_line *section, tt_error *error)
{
    *section = (command_line){.operand_count = line->operand_count,
                              .operands = calloc(line->operand_count + 1, sizeof *line->operands),
                              .options = calloc(line->option_count + 1, sizeof *line->options)};
    if (section->operands == NULL || section->options == NULL) {
        return FAIL(error, TT_NO_RESOURCE, "out of memory");
    }
    memcpy(section->operands, line->operands, line->operand_count * sizeof *line->operands);
    int current = 0;
    for (int n = 0; n < line->option_count; n++) {
        const given_option *option = &line->options[n];
        const option_scope scope = scope_of(option->name);
        if (starts_section(option)) {
            current++;
        } else if (scope == SCOPE_SECTION && current == index) {
            section->options[section->option_count++] = *option;
        } else if (scope == SCOPE_PASS || (scope == SCOPE_ONWARD && current <= index)) {
            TRY(take_shared(option, section, error));
        }
    }
    return TT_OK;
}
