/* libFuzzer's target: one input goes through the library, and through every view of both tools. */
#include "cfdump/canonical.h"
#include "cfdump/edits.h"
#include "cpdump/cpdump.h"
#include <jvmkit/builder.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* What a VM does with a method that has passed the checks. */
static void use_code(CfArena *arena, const CfClass *cls, const CfCode *original)
{
    const CfCode *code = cf_code_check(cls, original, NULL)
                             ? cf_inline_subroutines(arena, cls, original, NULL)
                             : NULL;
    CfInstruction instruction;

    if (!code)
        return;
    g_assert_true(cf_code_check(cls, code, NULL));
    for (uint32_t bci = 0; cf_decode(code, bci, &instruction); bci += instruction.length) {
        g_assert_true(instruction.opcode != CF_OP_JSR && instruction.opcode != CF_OP_RET);
        cf_stack_effect(cls, &instruction);
    }
    cf_code_line(code, code->length - 1);
    cf_code_local_name(cls, code, 0, 0);
}

static void parse_and_write(GBytes *bytes)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *cls =
        cf_class_parse(arena, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                       &(CfParseOptions){.allow_preview = true, .allow_module = true}, NULL);

    if (!cls)
        return;
    cf_has_annotation(cls, cls->attributes, "Ljava/lang/Deprecated;");
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].code)
            use_code(arena, cls, cls->methods[i].code);
    g_autoptr(CfBuilder) builder = cf_builder_from(cls);
    g_autoptr(GBytes) written = cf_builder_write(builder, NULL);
    g_assert_true(written && g_bytes_equal(written, bytes));
}

static void compare_sections(Job *job, void *settings)
{
    g_autoptr(GHashTable) sections = canonical_sections(job, settings);
    g_autoptr(GList) texts = sections ? g_hash_table_get_values(sections) : NULL;

    if (texts && texts->next) {
        g_auto(GStrv) before = g_strsplit(texts->data, "\n", -1);
        g_auto(GStrv) after = g_strsplit(texts->next->data, "\n", -1);

        g_array_unref(edits_between(before, after));
    }
}

static void show(GBytes *bytes, uint32_t choice)
{
    Settings all = {.verbose = true, .code = true, .descriptors = true};
    Settings brief = {.code = true, .lines = true, .constants = true};
    const struct {
        JobFunction *function;
        void *context;
    } views[] = {
        {show_listing, &all},
        {show_listing, &brief},
        {show_json, &all},
        {show_hex, &all},
        {show_cfg, &all},
        {compare_sections, &all},
        {query_class, &(Query){.uses = true, .view = view_text}},
        {query_class, &(Query){.uses = true, .unused = true, .view = view_json}},
        {query_class, &(Query){.view = view_graph}},
    };
    g_autoptr(GString) out = g_string_new(NULL);
    Input input = {"input", "", UNKNOWN_TIME, .bytes = bytes};
    Job job = {&(Tool){.colour = choice & 0x100}, .input = &input, .out = out};

    job_begin(&job);
    choice %= G_N_ELEMENTS(views);
    views[choice].function(&job, views[choice].context);
    g_assert_true(g_utf8_validate(out->str, -1, NULL));
    g_clear_error(&job.fault);
    cf_arena_free(job.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);

    parse_and_write(bytes);
    /* One view for each input makes for more inputs; the minor version picks it. */
    show(bytes, size >= 6 ? cf_u2(data + 4) : 0);
    return 0;
}
