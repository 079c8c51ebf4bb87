/* Parsing for a JVM: the structure, then the format checks, starting with the class's own. */
#include "check.h"

enum { CLASS_FLAGS = 0x7631, OLDEST_VERSION = 45, PREVIEW_MINOR = 0xffff, HEADER_SIZE = 8 };

bool cf_reject(CfChecker *checker, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(checker->error,
                      g_error_new_valist(CF_ERROR, CF_ERROR_FORMAT, format, arguments));
    va_end(arguments);
    return false;
}

bool cf_reject_index(CfChecker *checker, uint16_t index, CfTag tag, const char *role)
{
    return cf_reject(checker, "the %s, #%u, is no %s", role, index, cf_tag_name(tag));
}

/* Why the version is refused (JVMS 4.1), or NULL. */
static const char *version_problem(uint16_t major, uint16_t minor, const CfParseOptions *options)
{
    uint16_t newest = options->newest_version;

    if (major < OLDEST_VERSION)
        return "is older than any Java release";
    if (newest && major > newest)
        return "is newer than this runtime supports";
    if (major < 56 || minor == 0)
        return NULL;
    if (minor != PREVIEW_MINOR)
        return "has an illegal minor version";
    if (newest && major != newest)
        return "needs the preview features of another release";
    return options->allow_preview ? NULL : "needs preview features; run with --enable-preview";
}

static bool check_version(const uint8_t *bytes, size_t size, const CfParseOptions *options,
                          GError **error)
{
    if (size < HEADER_SIZE || cf_u4(bytes) != CF_MAGIC)
        return true; /* the reader reports these */
    uint16_t minor = cf_u2(bytes + 4), major = cf_u2(bytes + 6);
    const char *problem = version_problem(major, minor, options);
    if (problem)
        g_set_error(error, CF_ERROR, CF_ERROR_VERSION, "class file version %u.%u %s", major, minor,
                    problem);
    return !problem;
}

static uint16_t normal_class_flags(const CfClass *cls, uint16_t access)
{
    if (access & CF_ACC_INTERFACE && cls->major_version < 50)
        access |= CF_ACC_ABSTRACT;
    return access & (CLASS_FLAGS | (cls->major_version >= 53 ? CF_ACC_MODULE : 0));
}

bool cf_check_class_flags(CfChecker *checker, uint16_t access)
{
    access = normal_class_flags(checker->cls, access);
    if (access & CF_ACC_MODULE) {
        g_set_error(checker->error, CF_ERROR, CF_ERROR_MODULE, "ACC_MODULE is set on a class");
        return false;
    }
    bool is_interface = access & CF_ACC_INTERFACE, is_abstract = access & CF_ACC_ABSTRACT;
    uint16_t unfit = is_interface ? CF_ACC_SUPER | CF_ACC_ENUM : CF_ACC_ANNOTATION;
    bool illegal = (is_abstract ? access & CF_ACC_FINAL : is_interface) ||
                   (checker->cls->major_version >= 49 && access & unfit);
    return !illegal || checker->options->trusted ||
           cf_reject(checker, "illegal class access flags 0x%04x", access);
}

static bool is_object(const CfClass *cls, uint16_t index)
{
    return cf_text_is(cf_name(cls, index), "java/lang/Object");
}

static bool check_superclass(CfChecker *checker)
{
    const CfClass *cls = checker->cls;
    bool is_root = checker->is_module || is_object(cls, cls->this_index);

    if (is_root && cls->interface_count)
        return cf_reject(checker, "a root class has interfaces");
    if (is_root && !cls->super_index)
        return true;
    return cf_check_plain_class(checker, cls->super_index, "superclass") &&
           (!(cls->access & CF_ACC_INTERFACE) || is_object(cls, cls->super_index) ||
            cf_reject(checker, "an interface's superclass must be java.lang.Object"));
}

static bool check_class(CfClass *cls, const CfParseOptions *options, GError **error)
{
    cls->access = normal_class_flags(cls, cls->access);
    CfChecker checker = {cls, options,
                         cls->major_version < 49 ? CF_NAMES_IDENTIFIERS : CF_NAMES_UNQUALIFIED,
                         cls->access & CF_ACC_MODULE, error};

    return cf_check_pool(&checker) &&
           ((checker.is_module && options->allow_module) ||
            cf_check_class_flags(&checker, cls->access)) &&
           cf_check_plain_class(&checker, cls->this_index, "class's name") &&
           check_superclass(&checker) && cf_check_members(&checker) &&
           cf_check_attributes(&checker, cls->attributes, NULL);
}

const CfClass *cf_class_parse(CfArena *arena, const uint8_t *bytes, size_t size,
                              const CfParseOptions *options, GError **error)
{
    static const CfParseOptions defaults = {0};
    GError *fault = NULL;

    options = options ? options : &defaults;
    if (check_version(bytes, size, options, &fault)) {
        const CfClass *cls = cf_class_read_as_jvm(arena, bytes, size, &fault);

        if (!fault && check_class((CfClass *)cls, options, &fault))
            return cls;
    }
    if (options->name)
        g_prefix_error(&fault, "%s: ", options->name);
    g_propagate_error(error, fault);
    return NULL;
}
