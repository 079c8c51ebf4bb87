/* libFuzzer's target: one input goes through cfverify, against the JDK and the folder in
 * CLASSPATH. What passes must also satisfy the checks that the VM leaves out for verified code. */
#include "cfverify/cfverify.h"
#include <jvmkit/bytecode.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static ClassPath *shared_path(void)
{
    static const SearchOptions options;
    static ClassPath *path;

    if (!path)
        path = class_path_new(&options, NULL, NULL);
    g_assert_nonnull(path);
    return path;
}

/* Showing frames takes time in proportion to their size. */
static bool has_small_frames(const CfClass *cls)
{
    enum { SMALL = 32 };

    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].code && cls->methods[i].code->max_locals > SMALL)
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *cls = cf_class_parse(arena, data, size, &(CfParseOptions){0}, NULL);

    if (!cls)
        return 0;
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(GString) out = g_string_new(NULL);
    Input input = {"input", "", UNKNOWN_TIME, .bytes = bytes};
    Job job = {&(Tool){0}, .input = &input, .arena = arena, .cls = cls, .out = out};
    Run run = {
        .path = shared_path(),
        .view = size % 2 ? &json_view : &text_view,
        .shows_frames = size % 8 < 2 && has_small_frames(cls),
    };

    verify_class(&job, &run);
    g_assert_true(g_utf8_validate(out->str, -1, NULL));
    for (uint32_t i = 0; run.counts[OUTCOME_PASSED] && i < cls->method_count; i++)
        g_assert_true(!cls->methods[i].code || cf_code_check(cls, cls->methods[i].code, NULL));
    return 0;
}
