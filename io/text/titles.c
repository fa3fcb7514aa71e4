#include "io/text/titles.h"

#include "io/text/cells.h"

#include <ctype.h>

/* The two ends of a step. */
enum { FEWEST_COLUMNS = 6 };

static bool starts_as_number(tt_span word)
{
    while (word.start < word.end && strchr("+-.", *word.start) != NULL) {
        word.start++;
    }
    return word.start < word.end && isdigit((unsigned char)*word.start);
}

bool tt_is_row_of_units(tt_span line, char separator)
{
    int lengths = 0;
    bool foreign = false;
    tt_cells cells = tt_cells_of(line, separator);
    bool follows_number = false; /* as in "box 5 mm 5 mm 5 mm" */
    for (tt_span cell; tt_cells_next(&cells, &cell); follows_number = starts_as_number(cell)) {
        const tt_heading parts = tt_heading_split(cell);
        const tt_unit *unit = tt_unit_find(parts.name.start == parts.name.end ? parts.unit : cell);
        lengths += unit != NULL && unit->dimension == TT_OF_LENGTH && !follows_number;
        foreign |= unit != NULL && unit->dimension != TT_OF_TIME && unit->exponent != 0;
    }
    return lengths >= 3 && foreign;
}

/* Takes the next word off the text. False if there is none. */
static bool next_word(tt_span *text, tt_span *word)
{
    static const char gaps[] = " \t,;:=|#()[]\"";
    while (text->start < text->end && strchr(gaps, *text->start) != NULL) {
        text->start++;
    }
    word->start = text->start;
    while (text->start < text->end && strchr(gaps, *text->start) == NULL) {
        text->start++;
    }
    word->end = text->start;
    return word->start < word->end;
}

static bool differ_by_axis(const tt_span words[3])
{
    const ptrdiff_t size = words->end - words->start;
    if (size < 2 || words[1].end - words[1].start != size ||
        words[2].end - words[2].start != size) {
        return false;
    }
    int axes = 0;
    for (ptrdiff_t at = 0; at < size; at++) {
        const char letters[] = {words[0].start[at], words[1].start[at], words[2].start[at], '\0'};
        if (tt_cell_is(tt_span_of(letters), "xyz")) {
            axes++;
        } else if (letters[0] != letters[1] || letters[0] != letters[2]) {
            return false;
        }
    }
    return axes == 1;
}

/* Moves past the first three words that name the axes. False if there are none. */
static bool skip_axes(tt_span *line)
{
    tt_span words[3] = {{line->start, line->start}, {line->start, line->start}};
    while (next_word(line, &words[2])) {
        if (tt_unit_find(words[2]) != NULL) {
            continue;
        }
        if (differ_by_axis(words)) {
            return true;
        }
        words[0] = words[1];
        words[1] = words[2];
    }
    return false;
}

bool tt_names_the_axes(tt_span line)
{
    return skip_axes(&line);
}

bool tt_lists_columns(tt_span line)
{
    int names = 0;
    tt_span word;
    for (tt_span rest = line; next_word(&rest, &word);) {
        names += !starts_as_number(word) && tt_unit_find(word) == NULL;
    }
    while (names >= FEWEST_COLUMNS && skip_axes(&line)) {
        tt_span rest = line;
        bool has_next = next_word(&rest, &word);
        if (has_next && tt_unit_find(word) != NULL) {
            has_next = next_word(&rest, &word);
        }
        if (!has_next || !starts_as_number(word)) {
            return true;
        }
    }
    return false;
}

const tt_unit *tt_unit_mentioned(tt_span line, tt_dimension dimension)
{
    const char *after_number = NULL;
    for (tt_span word; next_word(&line, &word);) {
        const bool follows_number =
            after_number != NULL && tt_skip_spaces(after_number, word.start) == word.start;
        const tt_unit *unit = tt_unit_find((tt_span){word.start, word.end - (word.end[-1] == '.')});
        if (unit != NULL && unit->dimension == dimension &&
            (unit->exponent != 0 || unit->refused) && !follows_number) {
            return unit;
        }
        after_number = isdigit((unsigned char)word.end[-1]) ? word.end : NULL;
    }
    return NULL;
}
