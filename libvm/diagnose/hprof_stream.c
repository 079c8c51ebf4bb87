#include "diagnose/hprof_stream.h"
#include <errno.h>
#include <unistd.h>

enum { RECORD_HEADER_SIZE = 9 };

Hprof *hprof_open(int fd, uint32_t gzip_level)
{
    static const char magic[] = "JAVA PROFILE 1.0.2";
    const char mode[] = {'w', (char)(gzip_level ? '0' + gzip_level : 'T'), '\0'};
    Hprof *out = g_new0(Hprof, 1);

    out->file = gzdopen(fd, mode);
    if (!out->file) {
        out->failure = ENOMEM;
        close(fd);
    }
    out->at = out->buffer;
    out->end = out->buffer + HPROF_BUFFER_SIZE;
    out->texts = g_hash_table_new(NULL, NULL);
    memcpy(hprof_claim(out, sizeof magic), magic, sizeof magic);
    hprof_u4(out, HPROF_ID_SIZE);
    hprof_u8(out, (uint64_t)g_get_real_time() / 1000);
    return out;
}

static void close_segment(Hprof *out)
{
    if (out->segment)
        memcpy(out->segment - 4, &(uint32_t){GUINT32_TO_BE(out->at - out->segment)}, 4);
    out->segment = NULL;
}

void hprof_flush(Hprof *out)
{
    unsigned size = (unsigned)(out->at - out->buffer);

    close_segment(out);
    if (!out->failure && gzwrite(out->file, out->buffer, size) != (int)size)
        out->failure = errno ? errno : EIO;
    out->at = out->buffer;
}

void hprof_record(Hprof *out, HprofRecord tag, size_t size)
{
    close_segment(out);
    hprof_u1(out, tag);
    hprof_u4(out, 0); /* microseconds since the header's time */
    hprof_u4(out, (uint32_t)size);
}

/* A segment stays open for as many items as the buffer holds. A larger item is one of its own. */
void hprof_segment(Hprof *out, size_t size)
{
    hprof_flush(out);
    hprof_record(out, HPROF_SEGMENT, size);
    if (size <= HPROF_BUFFER_SIZE - RECORD_HEADER_SIZE)
        out->segment = out->at;
}

void hprof_text(Hprof *out, const LkSymbol *symbol)
{
    if (!g_hash_table_add(out->texts, (void *)symbol))
        return;
    hprof_record(out, HPROF_TEXT, HPROF_ID_SIZE + symbol->length);
    hprof_id(out, symbol);
    memcpy(hprof_claim(out, symbol->length), symbol->text, symbol->length);
}

int hprof_close(Hprof *out)
{
    hprof_record(out, HPROF_END, 0);
    hprof_flush(out);
    int failure = out->failure;
    if (gzclose(out->file) != Z_OK && !failure)
        failure = errno ? errno : EIO;
    g_hash_table_unref(out->texts);
    g_free(out);
    return failure;
}
