#include "io/meshes/scanner.h"

#include "io/text/number.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DIGITS = 18, QUOTED_BYTES = 40 };

static tt_status map_file(tt_scanner *file, int descriptor, tt_error *error)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s: a mesh must be a file, not a folder or a pipe",
                       file->path);
    }
    const size_t size = facts.st_size;
    if (size == 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "%s is empty", file->path);
    }
    const int access = PROT_READ | PROT_WRITE;
    const int flags = MAP_PRIVATE | MAP_NORESERVE;
    char *room = mmap(NULL, size + TT_SCANNER_PADDING, access, flags | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) {
        return TT_OUT_OF_MEMORY(error);
    }
    file->at = file->item = file->start = room;
    file->end = room + size;
    if (mmap(room, size, access, flags | MAP_FIXED, descriptor, 0) == MAP_FAILED) {
        return TT_FAIL(error, TT_BAD_INPUT, "can't read %s: %s", file->path, strerror(errno));
    }
    return TT_OK;
}

tt_status tt_scanner_open(tt_scanner *file, const char *path, tt_error *error)
{
    *file = (tt_scanner){.path = path};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return TT_FAIL(error, TT_BAD_INPUT, "can't open %s: %s", path, strerror(errno));
    }
    const tt_status status = map_file(file, descriptor, error);
    close(descriptor);
    if (status == TT_OK && memcmp(file->at, "\xef\xbb\xbf", 3) == 0) {
        file->at += 3;
    }
    return status;
}

void tt_scanner_close(tt_scanner *file)
{
    if (file->start != NULL) {
        munmap(file->start, file->end - file->start + TT_SCANNER_PADDING);
    }
}

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_space(char letter)
{
    return letter == ' ' || letter == '\t' || is_line_end(letter);
}

void tt_scan_describe_fault(const tt_scanner *file, tt_error *error, const char *format, ...)
{
    char fault[sizeof error->message];
    va_list values;
    va_start(values, format);
    vsnprintf(fault, sizeof fault, format, values);
    va_end(values);
    int64_t line = 1;
    for (const char *at = file->start; !file->is_binary && at < file->item; at++) {
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    tt_describe_error(error, TT_BAD_INPUT, "%s, %s %" PRId64 ": %s", file->path,
                      file->is_binary ? "byte" : "line",
                      file->is_binary ? file->item - file->start : line, fault);
}

void tt_scan_describe_surprise(const tt_scanner *file, const char *wanted, tt_error *error)
{
    if (file->at == file->end) {
        tt_scan_describe_fault(file, error, "the file is cut short, where %s should be", wanted);
        return;
    }
    char found[QUOTED_BYTES + 1] = "";
    for (int n = 0; n < QUOTED_BYTES && file->item + n < file->at; n++) {
        found[n] = file->item[n] >= ' ' && file->item[n] <= '~' ? file->item[n] : '?';
    }
    tt_scan_describe_fault(file, error, "expected %s, and found '%s'", wanted, found);
}

tt_span tt_scan_word(tt_scanner *file)
{
    const char *at = file->at;
    while (is_space(*at)) {
        at++;
    }
    file->item = at;
    while (at < file->end && !is_space(*at)) {
        at++;
    }
    file->at = at;
    return (tt_span){file->item, at};
}

bool tt_word_is(tt_span word, const char *text)
{
    const size_t length = strlen(text);
    return (size_t)(word.end - word.start) == length && strncasecmp(word.start, text, length) == 0;
}

tt_status tt_scan_keyword(tt_scanner *file, const char *keyword, tt_error *error)
{
    return tt_word_is(tt_scan_word(file), keyword) ? TT_OK : TT_SCAN_EXPECTED(file, keyword, error);
}

void tt_scan_skip_line(tt_scanner *file)
{
    const char *at = file->at;
    while (at < file->end && !is_line_end(*at)) {
        at++;
    }
    file->at = at + (at < file->end) + (at[0] == '\r' && at[1] == '\n');
}

tt_status tt_scan_line_end(tt_scanner *file, tt_error *error)
{
    while (*file->at == ' ' || *file->at == '\t') {
        file->at++;
    }
    if (!is_line_end(*file->at)) {
        tt_scan_word(file);
        return TT_SCAN_EXPECTED(file, "the end of the line", error);
    }
    tt_scan_skip_line(file);
    return TT_OK;
}

bool tt_scan_find_line(tt_scanner *file, const char *prefix, tt_span name)
{
    const size_t length = strlen(prefix);
    const size_t name_length = name.end - name.start;
    while (file->at < file->end) {
        tt_scanner ahead = *file;
        const tt_span word = tt_scan_word(&ahead);
        if ((size_t)(word.end - word.start) == length + name_length &&
            strncasecmp(word.start, prefix, length) == 0 &&
            strncasecmp(word.start + length, name.start, name_length) == 0) {
            return true;
        }
        file->at = word.end;
        tt_scan_skip_line(file);
    }
    file->item = file->end;
    return false;
}

tt_status tt_scan_text_integer(tt_scanner *file, const char *what, int64_t *value, tt_error *error)
{
    const tt_span word = tt_scan_word(file);
    const bool is_negative = *word.start == '-';
    const char *first = word.start + (is_negative || *word.start == '+');
    const char *at = first;
    int64_t size = 0;
    for (; *at >= '0' && *at <= '9' && at - first < MAX_DIGITS; at++) {
        size = 10 * size + (*at - '0');
    }
    *value = is_negative ? -size : size;
    return at > first && at == word.end ? TT_OK : TT_SCAN_EXPECTED(file, what, error);
}

static tt_status scan_bits(tt_scanner *file, int bytes, const char *what, uint64_t *bits,
                           tt_error *error)
{
    file->item = file->at;
    if (file->end - file->at < bytes) {
        file->at = file->end;
        return TT_SCAN_EXPECTED(file, what, error);
    }
    /* The padding makes it safe to take eight. */
    memcpy(bits, file->at, sizeof *bits);
    const int spare = 64 - 8 * bytes;
    *bits = file->is_big_endian ? be64toh(*bits) >> spare : le64toh(*bits) << spare >> spare;
    file->at += bytes;
    return TT_OK;
}

tt_status tt_scan_integer(tt_scanner *file, int bytes, const char *what, int64_t *value,
                          tt_error *error)
{
    if (!file->is_binary) {
        return tt_scan_text_integer(file, what, value, error);
    }
    uint64_t bits = 0;
    TT_TRY(scan_bits(file, bytes, what, &bits, error));
    *value = bytes == sizeof(int32_t) ? (int32_t)bits : (int64_t)bits;
    return TT_OK;
}

static tt_status scan_coordinate(tt_scanner *file, int bytes, double *value, tt_error *error)
{
    const char *const what = "a coordinate";
    if (!file->is_binary) {
        const tt_span word = tt_scan_word(file);
        const bool is_number =
            word.start < word.end && tt_number_read(word.start, word.end, '.', value);
        return is_number ? TT_OK : TT_SCAN_EXPECTED(file, what, error);
    }
    uint64_t bits = 0;
    TT_TRY(scan_bits(file, bytes, what, &bits, error));
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    *value = bytes == sizeof single ? single : tt_double_of(bits);
    return TT_OK;
}

tt_status tt_scan_coordinates(tt_scanner *file, int bytes, int count, double *values,
                              tt_error *error)
{
    for (int n = 0; n < count; n++) {
        TT_TRY(scan_coordinate(file, bytes, &values[n], error));
        if (!isfinite(values[n])) {
            return TT_SCAN_FAIL(file, error, "a coordinate is %g; it must be finite", values[n]);
        }
    }
    return TT_OK;
}

tt_status tt_scan_check_count(const tt_scanner *file, int64_t count, int numbers,
                              const char *things, tt_error *error)
{
    const int least_bytes = file->is_binary ? sizeof(int32_t) : sizeof "0";
    if (count < 0 || count > (file->end - file->at) / (numbers * least_bytes)) {
        return TT_SCAN_FAIL(file, error,
                            "the rest of the file cannot hold %" PRId64
                            " %s; it is cut short or damaged",
                            count, things);
    }
    return TT_OK;
}
