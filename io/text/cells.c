#include "io/text/cells.h"

#include <string.h>

tt_span tt_trim(tt_span text)
{
    while (text.start < text.end && tt_is_blank(*text.start)) {
        text.start++;
    }
    while (text.end > text.start && tt_is_blank(text.end[-1])) {
        text.end--;
    }
    return text;
}

/* The quote that closes a cell, or `end`. Two quotes in a row stand for one. */
static const char *closing_quote(const char *at, const char *end)
{
    while (at < end && (*at != '"' || (at + 1 < end && at[1] == '"'))) {
        at += *at == '"' ? 2 : 1;
    }
    return at;
}

static const char *find_separator(const tt_cells *cells, const char *at)
{
    if (cells->separator != ' ') {
        const char *found = memchr(at, cells->separator, cells->end - at);
        return found != NULL ? found : cells->end;
    }
    while (at < cells->end && !tt_is_blank(*at)) {
        at++;
    }
    return at;
}

bool tt_cells_next(tt_cells *cells, tt_span *cell)
{
    const char *start = cells->next;
    if (start == NULL) {
        return false;
    }
    while (start < cells->end && (*start == ' ' || (*start == '\t' && cells->separator != '\t'))) {
        start++;
    }
    if (start == cells->end && cells->separator == ' ') {
        return false;
    }
    const bool quoted = start < cells->end && *start == '"';
    const char *close = quoted ? closing_quote(start + 1, cells->end) : start;
    const char *end = find_separator(cells, close);
    cells->unclosed |= quoted && close == cells->end;
    cells->next = end < cells->end ? end + 1 : NULL;
    *cell = tt_trim((tt_span){start, end});
    if (quoted && close + 1 == cell->end) {
        *cell = tt_trim((tt_span){start + 1, close});
    }
    return true;
}

static int fold(char c)
{
    return c == ' ' ? '_' : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool tt_cell_is(tt_span cell, const char *name)
{
    const char *at = cell.start;
    for (; at < cell.end && *name != '\0' && fold(*at) == fold(*name); name++) {
        at++;
    }
    return at == cell.end && *name == '\0';
}
