#include "lines.h"
#include "common/progress.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define HEAD "{\"format\":"

void lines_clear(Lines *lines)
{
    free(lines->text);
    cJSON_Delete(lines->object);
}

bool lines_next(Lines *lines)
{
    ssize_t length = getline(&lines->text, &lines->capacity, lines->file);

    if (length < 0)
        return false;
    lines->length = (size_t)length;
    lines->bytes_read += lines->length;
    lines->number++;
    return true;
}

char *lines_stripped(Lines *lines)
{
    bool is_marked = strncmp(lines->text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
    char *start = lines->text + (is_marked ? strlen(BYTE_ORDER_MARK) : 0);

    return g_strchomp(start + strspn(start, " \t"));
}

/* `cat` joins a file's torn end to the first line of the next, which is whole. A power cut may
 * leave zeros between the two. */
static cJSON *parse_after_tear(const Lines *lines)
{
    const char *start = NULL, *end = lines->text + lines->length;

    for (const char *at = lines->text + 1;
         (at = memmem(at, (size_t)(end - at), HEAD, strlen(HEAD))); at++)
        start = at;
    return start ? cJSON_ParseWithOpts(start, NULL, true) : NULL;
}

bool lines_next_object(Lines *lines, Tool *tool, GError **error)
{
    g_clear_pointer(&lines->object, cJSON_Delete);
    while (!lines->object && lines_next(lines)) {
        bool starts_with_zero = !*lines->text;
        const char *text = lines_stripped(lines);

        if (!*text && !starts_with_zero)
            continue;
        if (*text != '{' && !(starts_with_zero && lines->number > 1))
            return fail(error, "%s:%zu: this is not JSON Lines from vmlab or modvm --events",
                        lines->path, lines->number);
        lines->object = cJSON_ParseWithOpts(text, NULL, true);
        if (lines->object)
            break;
        progress_clear();
        if (tool)
            tool_report(tool, STATUS_OK, "%s:%zu: passing over an incomplete line", lines->path,
                        lines->number);
        lines->object = parse_after_tear(lines);
    }
    return lines->object || (ferror(lines->file) && fail_with_errno(error, "read", lines->path));
}

bool lines_expect(const Lines *lines, const char *format, int version, GError **error)
{
    if (!g_str_equal(member_text(lines->object, "format"), format))
        return fail(error, "%s:%zu: this is not of the format %s", lines->path, lines->number,
                    format);
    return member_int(lines->object, "version") == version ||
           fail(error, "%s:%zu: this is not version %d of %s, which is the one that vmlab reads",
                lines->path, lines->number, version, format);
}

const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

double member_number(const cJSON *object, const char *key)
{
    double number = cJSON_GetNumberValue(member(object, key));

    return fabs(number) < 0x1p62 ? number : NAN;
}

int64_t member_int(const cJSON *object, const char *key)
{
    double number = member_number(object, key);

    return isnan(number) ? 0 : (int64_t)number;
}

const char *member_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(member(object, key)) ?: "";
}

const char *member_name(const cJSON *object, const char *key)
{
    return intern(member_text(object, key));
}
