/* Unit tests of libclassfile. */
#include <jvmkit/builder.h>
#include <jvmkit/cfg.h>
#include <jvmkit/descriptor.h>

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define CODE(...) ((CfCode){BYTES(__VA_ARGS__), .max_locals = 2})

static void *counting_source(void *context, size_t size)
{
    static uint64_t memory[4];

    *(size_t *)context += size;
    return memory;
}

static void test_arena(void)
{
    size_t requested = 0;
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(CfArena) sourced = cf_arena_new_from(counting_source, &requested);

    for (size_t size = 0; size < 20000; size = size * 2 + 1) {
        uint8_t *memory = cf_arena_alloc(arena, size);

        g_assert_true(memory && (uintptr_t)memory % 8 == 0);
        for (size_t i = 0; i < size; i++)
            g_assert_cmpuint(memory[i]++, ==, 0);
    }
    cf_arena_alloc(sourced, 9);
    g_assert_cmpuint(requested, ==, 16);
}

static void test_every_unit_survives_encoding(void)
{
    for (uint32_t value = 0; value <= UINT16_MAX; value++) {
        uint16_t unit = (uint16_t)value, decoded[3];
        char bytes[3];
        CfText text = {bytes, (uint32_t)cf_mutf8_encode(&unit, 1, bytes)};

        g_assert_cmpuint(text.length, ==, cf_mutf8_encode(&unit, 1, NULL));
        g_assert_true(cf_mutf8_is_valid(text, false));
        g_assert_cmpuint(cf_mutf8_decode(text, decoded), ==, 1);
        g_assert_cmpuint(decoded[0], ==, unit);
    }
}

static void test_malformed_text(void)
{
    uint16_t units[4];

    g_assert_false(cf_mutf8_is_valid((CfText){"1234567\0", 8}, true));
    g_assert_false(cf_mutf8_is_valid(cf_text("\xf0\x9f\x98\x80"), true));
    g_assert_false(cf_mutf8_is_valid(cf_text("\xc1\x81"), false));
    g_assert_true(cf_mutf8_is_valid(cf_text("\xc1\x81"), true));
    g_assert_cmpuint(cf_mutf8_decode(cf_text("\xe2\x82"), units), ==, 2);
    g_assert_cmpuint(units[0], ==, 0xe2);
}

static void test_descriptors(void)
{
    static const char *const malformed[] = {"",      "V",  "[",  "L;", "La//b;",
                                            "La.b;", "La", "II", "[V"};
    CfText method = cf_text("(J[[DLa)b;Z)[La/B;");
    g_autoptr(GString) spelled = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++)
        g_assert_false(cf_is_field_descriptor(cf_text(malformed[i])));
    g_assert_true(cf_is_method_descriptor(method));
    g_assert_false(cf_is_method_descriptor(cf_text("(V)V")));
    g_assert_true(cf_is_class_name(cf_text("[I")));
    g_assert_false(cf_is_class_name(cf_text("a/")));
    g_assert_cmpuint(cf_parameter_count(method), ==, 4);
    g_assert_cmpuint(cf_parameter_slots(method), ==, 5);
    cf_append_type(spelled, cf_return_type(method));
    g_assert_cmpstr(spelled->str, ==, "a.B[]");
}

static void test_decoding_folds_spellings(void)
{
    CfInstruction in;

    g_assert_true(cf_decode(&CODE(CF_OP_DSTORE_2), 0, &in));
    g_assert_true(in.opcode == CF_OP_DSTORE && in.index == 2 && in.length == 1);
    g_assert_true(cf_decode(&CODE(CF_OP_WIDE, CF_OP_IINC, 1, 0, 0xff, 0xfe), 0, &in));
    g_assert_true(in.opcode == CF_OP_IINC && in.index == 256 && in.value == -2 && in.length == 6);
    g_assert_true(cf_decode(&CODE(CF_OP_NOP, CF_OP_GOTO_W, 0xff, 0xff, 0xff, 0xff), 1, &in));
    g_assert_true(in.opcode == CF_OP_GOTO && cf_target_count(&in) == 1 && cf_target(&in, 0) == 0);
    g_assert_true(cf_decode(&CODE(CF_OP_ICONST_M1), 0, &in) && in.value == -1);
    g_assert_false(cf_decode(&CODE(CF_OP_WIDE, CF_OP_IADD, 0, 0), 0, &in));
    g_assert_false(cf_decode(&CODE(CF_OP_WIDE, CF_OP_IINC, 0, 0, 0), 0, &in));
    g_assert_false(cf_decode(&CODE(CF_OP_SIPUSH, 0), 0, &in));
    g_assert_false(cf_decode(&CODE(0xca), 0, &in));
}

/* A class with a Fieldref, a Methodref and a Long, at the indices below. */
enum { FIELD = 10, METHOD = 14, LONG = 15 };

static const CfClass *small_class(CfArena *arena)
{
    g_autoptr(CfBuilder) builder = cf_builder_new(52, "A", "java/lang/Object");

    cf_builder_integer(builder, 1);
    cf_builder_float(builder, 1);
    g_assert_cmpuint(cf_builder_ref(builder, CF_TAG_FIELDREF, "A", "f", "D"), ==, FIELD);
    g_assert_cmpuint(cf_builder_ref(builder, CF_TAG_METHODREF, "A", "m", "(JI)Z"), ==, METHOD);
    g_assert_cmpuint(cf_builder_long(builder, 1), ==, LONG);
    g_autoptr(GBytes) bytes = cf_builder_write(builder, NULL);
    size_t size = g_bytes_get_size(bytes);
    return cf_class_parse(arena,
                          memcpy(cf_arena_alloc(arena, size), g_bytes_get_data(bytes, NULL), size),
                          size, NULL, NULL);
}

static void test_stack_effects(void)
{
    static const struct {
        CfOpcode opcode;
        uint16_t index;
        CfStackEffect effect;
    } cases[] = {
        {CF_OP_LSHL, 0, {3, 2, 'J', NULL}},
        {CF_OP_POP2, 0, {2, 0, 'V', NULL}},
        {CF_OP_DUP_X1, 0, {2, 3, 'V', "101"}},
        {CF_OP_LDC2_W, LONG, {0, 2, 'J', NULL}},
        {CF_OP_GETFIELD, FIELD, {1, 2, 'D', NULL}},
        {CF_OP_PUTSTATIC, FIELD, {2, 0, 'V', NULL}},
        {CF_OP_INVOKEVIRTUAL, METHOD, {4, 1, 'I', NULL}},
        {CF_OP_INVOKESTATIC, METHOD, {3, 1, 'I', NULL}},
    };
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *cls = small_class(arena);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CfStackEffect effect =
            cf_stack_effect(cls, &(CfInstruction){cases[i].opcode, .index = cases[i].index});

        g_assert_cmpuint(effect.pops, ==, cases[i].effect.pops);
        g_assert_cmpuint(effect.pushes, ==, cases[i].effect.pushes);
        g_assert_cmpint(effect.type, ==, cases[i].effect.type);
        g_assert_cmpstr(effect.shuffle, ==, cases[i].effect.shuffle);
    }
}

static void test_static_constraints(void)
{
    const CfCode illegal[] = {
        CODE(CF_OP_GOTO, 0, 1),
        CODE(CF_OP_GOTO, 0, 3),
        CODE(CF_OP_LLOAD_1),
        CODE(CF_OP_LDC, LONG),
        CODE(CF_OP_LDC2_W, 0, LONG + 1),
        CODE(CF_OP_GETFIELD, 0, METHOD),
        CODE(CF_OP_NEW, 0, FIELD),
        CODE(CF_OP_NEWARRAY, 3),
        CODE(CF_OP_JSR, 0, 0),
        CODE(CF_OP_INVOKEINTERFACE, 0, METHOD, 4, 0),
        CODE(CF_OP_MULTIANEWARRAY, 0, 2, 1),
    };
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *cls = small_class(arena);

    g_assert_true(
        cf_code_check(cls, &CODE(CF_OP_LLOAD_0, CF_OP_LDC2_W, 0, LONG, CF_OP_GOTO, 0, 0), NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(illegal); i++) {
        g_autoptr(GError) error = NULL;

        cf_code_check(cls, &illegal[i], &error);
        g_assert_error(error, CF_ERROR, CF_ERROR_CODE);
    }
}

static void test_inlined_code_keeps_its_lines(void)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    CfAttribute lines = {BYTES(0, 2, 0, 0, 0, 10, 0, 7, 0, 20), .kind = CF_ATTR_LINE_NUMBER_TABLE};
    CfCode code =
        CODE(CF_OP_JSR, 0, 7, CF_OP_JSR, 0, 4, CF_OP_RETURN, CF_OP_ASTORE_0, CF_OP_RET, 0);
    CfCode plain = CODE(CF_OP_RETURN);

    code.attributes = (CfAttributes){&lines, 1};
    const CfCode *inlined = cf_inline_subroutines(arena, NULL, &code, NULL);
    g_assert_cmpuint(inlined->length, ==, 2 * 4 + 1 + 2 * 4);
    g_assert_cmpint(cf_code_line(inlined, 8), ==, 10);
    g_assert_cmpint(cf_code_line(inlined, 13), ==, 20);
    g_assert_true(cf_inline_subroutines(arena, NULL, &plain, NULL) == &plain);
}

static void test_graph(void)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    CfCode code = CODE(CF_OP_ILOAD_0, CF_OP_IFEQ, 0, 4, CF_OP_NOP, CF_OP_RETURN, CF_OP_ATHROW);

    code.handlers = &(CfHandler){4, 5, 6, 0};
    code.handler_count = 1;
    const CfGraph *graph = cf_graph_build(arena, &code, NULL);
    g_assert_cmpuint(graph->block_count, ==, 4);
    g_assert_cmpmem(graph->blocks[0].edges, graph->blocks[0].edge_count * sizeof(CfEdge),
                    ((CfEdge[]){{CF_EDGE_NEXT, 1, 0}, {CF_EDGE_BRANCH, 2, 0}}), 2 * sizeof(CfEdge));
    g_assert_true(graph->blocks[1].edges[1].kind == CF_EDGE_EXCEPTION &&
                  graph->blocks[1].edges[1].block == 3);
    g_assert_cmpuint(graph->blocks[2].edge_count, ==, 0);
    g_assert_null(cf_graph_build(arena, &CODE(CF_OP_GOTO, 0, 1), NULL));
}

static void assert_refused(const CfBuilder *builder, const char *reason)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(cf_builder_write(builder, &error));
    g_assert_nonnull(strstr(error->message, reason));
}

static void test_builder_shares_entries(void)
{
    g_autoptr(CfBuilder) builder = cf_builder_new(61, "A", NULL);
    uint16_t zero = cf_builder_double(builder, 0.0),
             smile = cf_builder_utf8(builder, "\xf0\x9f\x98\x80");
    uint16_t member = cf_builder_ref(builder, CF_TAG_METHODREF, "A", "m", "()V");
    uint16_t handle = cf_builder_handle(builder, CF_REF_INVOKE_STATIC, member);
    uint16_t site = cf_builder_dynamic(builder, CF_TAG_INVOKE_DYNAMIC, 0, "m", "()V");
    GByteArray *rows = cf_builder_add_attribute(builder, builder->attributes, "BootstrapMethods");

    g_assert_cmpuint(cf_builder_named(builder, CF_TAG_CLASS, "A"), ==, builder->this_index);
    g_assert_cmpuint(cf_builder_utf8(builder, "\xed\xa0\xbd\xed\xb8\x80"), ==, smile);
    g_assert_cmpuint(cf_builder_double(builder, -0.0), !=, zero);
    cf_put(rows, 1, 2);
    cf_put(rows, handle, 2);
    cf_put(rows, 0, 2);
    builder->super_index = cf_builder_named(builder, CF_TAG_CLASS, "B");
    g_autoptr(GBytes) bytes = cf_builder_write(builder, NULL);
    g_autoptr(CfArena) arena = cf_arena_new();
    const CfClass *cls =
        cf_class_parse(arena, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL, NULL);
    g_assert_cmpuint(cf_handle_member(cls, cls->bootstraps[cf_first(cls, site)].handle_index), ==,
                     member);
    g_assert_cmpuint(cf_second(cls, site), ==, cf_second(cls, member));
}

static void test_builder_limits(void)
{
    g_autoptr(CfBuilder) builder = cf_builder_new(61, "A", NULL);
    g_autofree char *long_text = g_strnfill(65536, 'a');
    CfCodeDraft *code =
        cf_builder_code(builder, cf_builder_add_member(builder, builder->methods, 0, "m", "()V"));

    cf_emit(code, CF_OP_LDC, 256);
    g_assert_cmpmem(code->bytes->data, code->bytes->len, "\x13\x01\x00", 3);
    g_byte_array_append(code->bytes, (const uint8_t *)long_text, 65533);
    assert_refused(builder, "length of a method's code");
    g_assert_cmpuint(cf_builder_utf8(builder, long_text), ==, 0);
    assert_refused(builder, "longer than 65535");
    g_assert_cmpuint(cf_builder_utf8(builder, "caf\xe9"), ==, 0);
    assert_refused(builder, "not UTF-8");
    uint16_t last = 0;
    for (uint16_t index, value = 0; (index = cf_builder_integer(builder, value)); value++)
        last = index;
    g_assert_cmpuint(last, ==, 65534);
    assert_refused(builder, "pool is full");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/arena", test_arena);
    g_test_add_func("/text/every-unit", test_every_unit_survives_encoding);
    g_test_add_func("/text/malformed", test_malformed_text);
    g_test_add_func("/descriptors", test_descriptors);
    g_test_add_func("/code/decoding", test_decoding_folds_spellings);
    g_test_add_func("/code/stack-effects", test_stack_effects);
    g_test_add_func("/code/constraints", test_static_constraints);
    g_test_add_func("/code/inlined-lines", test_inlined_code_keeps_its_lines);
    g_test_add_func("/code/graph", test_graph);
    g_test_add_func("/builder/entries", test_builder_shares_entries);
    g_test_add_func("/builder/limits", test_builder_limits);
    return g_test_run();
}
