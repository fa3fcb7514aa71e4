#include "io/text/lines.h"

#include "io/core.h"
#include "io/signature.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *tt_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool starts_with(const tt_lines *lines, const char *signature)
{
    const size_t size = strlen(signature);
    return lines->filled >= size && memcmp(lines->block, signature, size) == 0;
}

static tt_status check_is_text(const tt_lines *lines, tt_error *error)
{
    if (lines->filled == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is empty", lines->name);
    }
    const tt_signature *foreign = tt_signature_of(lines->block, lines->filled);
    if (foreign != NULL && foreign->cat != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s %s, or pipe a table in from %s", lines->name,
                       foreign->complaint, foreign->cat);
    }
    if (foreign != NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s %s", lines->name, foreign->complaint);
    }
    if (memchr(lines->block, '\0', lines->filled) != NULL) {
        return TT_FAIL(
            error, TT_BAD_INPUT,
            "%s holds zero bytes, so it is binary, UTF-16 or damaged; expected UTF-8 text",
            lines->name);
    }
    return TT_OK;
}

static tt_status fail_long_line(const tt_lines *lines, tt_error *error)
{
    return TT_FAIL(error, TT_BAD_INPUT, "%s, line %" PRId64 ": longer than the limit of %d bytes",
                   lines->name, lines->lines_read + 1, TT_MAX_LINE_BYTES);
}

/* A carriage return on its own ends a line too. The last byte waits for the one after it. */
static void mend_line_ends(char *block, size_t size)
{
    char *const end = block + size;
    for (char *at = block; (at = memchr(at, '\r', end - at)) != NULL && at + 1 < end; at++) {
        if (at[1] != '\n') {
            *at = '\n';
        }
    }
}

static tt_status read_block(tt_lines *lines, tt_error *error)
{
    const size_t kept = lines->block + lines->filled - lines->unread.end;
    memmove(lines->block, lines->unread.end, kept);
    const size_t added = fread(lines->block + kept, 1, TT_BLOCK_BYTES - kept, lines->file);
    if (ferror(lines->file)) {
        return TT_FAIL(error, TT_BAD_INPUT, "can't read %s: %s", lines->name, strerror(errno));
    }
    lines->filled = kept + added;
    lines->bytes_read += (int64_t)added;
    return TT_OK;
}

static tt_status find_whole_lines(tt_lines *lines, tt_error *error)
{
    mend_line_ends(lines->block, lines->filled);
    lines->unread = (tt_span){lines->block, lines->block + lines->filled};
    if (lines->filled == TT_BLOCK_BYTES) {
        const char *last = memrchr(lines->block, '\n', lines->filled);
        if (last == NULL) {
            return fail_long_line(lines, error);
        }
        lines->unread.end = last + 1;
    }
    return TT_OK;
}

tt_status tt_lines_refill(tt_lines *lines, tt_error *error)
{
    TT_TRY(read_block(lines, error));
    return find_whole_lines(lines, error);
}

tt_status tt_lines_open(tt_lines *lines, const char *path, tt_error *error)
{
    *lines = (tt_lines){.name = tt_input_name(path)};
    lines->file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (lines->file == NULL) {
        return TT_FAIL(error, TT_BAD_INPUT, "can't open %s: %s", path, strerror(errno));
    }
    lines->unread.end = lines->block = malloc(TT_BLOCK_BYTES);
    if (lines->block == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    TT_TRY(read_block(lines, error));
    TT_TRY(check_is_text(lines, error));
    TT_TRY(find_whole_lines(lines, error));
    if (starts_with(lines, "\xef\xbb\xbf")) {
        lines->unread.start += 3;
    }
    return TT_OK;
}

void tt_lines_close(tt_lines *lines)
{
    if (lines->file != NULL && lines->file != stdin) {
        fclose(lines->file);
    }
    free(lines->block);
    *lines = (tt_lines){0};
}

tt_status tt_lines_next(tt_lines *lines, tt_line *line, tt_error *error)
{
    const char *start = lines->unread.start;
    const char *newline = memchr(start, '\n', lines->unread.end - start);
    const char *end = newline != NULL ? newline : lines->unread.end;
    if (end - start > TT_MAX_LINE_BYTES) {
        return fail_long_line(lines, error);
    }
    lines->unread.start = newline != NULL ? newline + 1 : end;
    while (end > start && end[-1] == '\r') {
        end--;
    }
    *line = (tt_line){{start, end}, ++lines->lines_read};
    return TT_OK;
}
