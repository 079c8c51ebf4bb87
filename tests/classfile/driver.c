/* Puts libclassfile at the tests' command:
 *   driver verdicts ARCHIVE     what the parser makes of each entry
 *   driver round-trip PATH      checks and rewrites each class of a container or a jimage
 *   driver inline IN OUT        writes a class with its subroutines inlined */
#include <jvmkit/builder.h>
#include <jvmkit/bytecode.h>
#include <jvmkit/classpath.h>
#include <stdio.h>
#include <stdlib.h>

static void check(const GError *error)
{
    if (error) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static const CfClass *parse(CfArena *arena, GBytes *bytes, CfParseOptions options, GError **error)
{
    return cf_class_parse(arena, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &options,
                          error);
}

static void print_verdict(G_GNUC_UNUSED const char *name, GBytes *bytes)
{
    static const char *const verdicts[] = {
        [CF_ERROR_FORMAT] = "format", [CF_ERROR_VERSION] = "version", [CF_ERROR_MODULE] = "module"};
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GError) error = NULL;

    parse(arena, bytes, (CfParseOptions){.newest_version = 61}, &error);
    g_autofree char *reason = g_strescape(error ? error->message : "", NULL);
    printf("%s %s\n", error ? verdicts[error->code] : "ok", reason);
}

static void round_trip(const char *name, GBytes *bytes)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    GError *error = NULL;
    const CfClass *cls =
        parse(arena, bytes,
              (CfParseOptions){.allow_preview = true, .allow_module = true, .name = name}, &error);

    check(error);
    for (uint32_t i = 0; i < cls->method_count; i++)
        if (cls->methods[i].code && !cf_code_check(cls, cls->methods[i].code, &error))
            check(error);
    g_autoptr(CfBuilder) builder = cf_builder_from(cls);
    g_autoptr(GBytes) written = cf_builder_write(builder, &error);
    check(error);
    printf("%s\n", g_bytes_equal(bytes, written) ? "same" : name);
}

static GBytes *read_resource(const CfImage *image, const char *name, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", 2);

    return cf_image_read(image, parts[0], parts[1], error);
}

static void for_each_class(const char *path, void (*use)(const char *, GBytes *))
{
    GError *error = NULL;
    g_autoptr(CfImage) image = cf_image_open(path, NULL);
    g_autoptr(CfContainer) container = image ? NULL : cf_container_open(path, &error);

    check(error);
    g_autoptr(GPtrArray) names = image ? cf_image_list(image) : cf_container_list(container, NULL);
    for (uint32_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];

        if (!g_str_has_suffix(name, ".class"))
            continue;
        g_autoptr(GBytes) bytes =
            image ? read_resource(image, name, &error) : cf_container_read(container, name, &error);
        check(error);
        use(name, bytes);
    }
}

static void inline_method(CfArena *arena, const CfClass *cls, const CfCode *original,
                          CfCodeDraft *draft)
{
    GError *error = NULL;

    cf_code_check(cls, original, &error);
    check(error);
    const CfCode *code = cf_inline_subroutines(arena, cls, original, &error);
    check(error);
    g_byte_array_append(g_byte_array_set_size(draft->bytes, 0), code->bytes, code->length);
    g_array_append_vals(g_array_set_size(draft->handlers, 0), code->handlers, code->handler_count);
}

static void inline_class(const char *from, const char *to)
{
    GError *error = NULL;
    g_autoptr(CfArena) arena = cf_arena_new();
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, false, &error);

    check(error);
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    const CfClass *cls = parse(arena, bytes, (CfParseOptions){0}, &error);
    check(error);
    g_autoptr(CfBuilder) builder = cf_builder_from(cls);
    for (uint32_t i = 0; i < cls->method_count; i++)
        inline_method(arena, cls, cls->methods[i].code,
                      cf_builder_code(builder, builder->methods->pdata[i]));
    g_autoptr(GBytes) written = cf_builder_write(builder, &error);
    check(error);
    g_file_set_contents(to, g_bytes_get_data(written, NULL), (gssize)g_bytes_get_size(written),
                        &error);
    check(error);
}

int main(int argc, char **argv)
{
    if (argc == 4)
        inline_class(argv[2], argv[3]);
    else
        for_each_class(argv[2], g_str_equal(argv[1], "verdicts") ? print_verdict : round_trip);
    return EXIT_SUCCESS;
}
