#include "jdk/properties.h"
#include "jdk/host.h"
#include "jni/env.h"
#include "runtime/calls.h"
#include "runtime/options.h"
#include "runtime/plugins.h"

/* Where Debian's own VM looks for JNI libraries. */
#define SYSTEM_LIBRARY_PATH                                                       \
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:" \
    "/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/lib:/usr/lib"

void vm_add_default_properties(void)
{
    const char *class_path = g_getenv("CLASSPATH"), *user_path = g_getenv("LD_LIBRARY_PATH");
    g_autofree char *jdk_libraries = g_build_filename(vm_options.java_home, "lib", NULL);
    g_autofree char *libraries = user_path ? g_strconcat(user_path, ":" SYSTEM_LIBRARY_PATH, NULL)
                                           : g_strdup(SYSTEM_LIBRARY_PATH);
    g_autofree char *plugins =
        g_strdup_printf("%s engine, %s collector", vm_engine->info.name, vm_gc->info.name);
    const char *const defaults[][2] = {
        {"java.home", vm_options.java_home},
        {"java.class.path", class_path ? class_path : ""},
        {"java.library.path", libraries},
        {"sun.boot.library.path", jdk_libraries},
        {"java.vm.name", "jvmkit 64-Bit VM"},
        {"java.vm.vendor", "jvmkit"},
        {"java.vm.version", JVMKIT_VERSION},
        {"java.vm.info", plugins},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", "17"},
        {"jdk.debug", "release"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (!vm_property(defaults[i][0]))
            vm_set_property(defaults[i][0], defaults[i][1]);
}

/* Options come in the locale's encoding, which libjava knows. */
static jstring platform_string(JNIEnv *env, const char *text)
{
    jstring (*decode)(JNIEnv *, const char *) = vm_libjava_symbol("JNU_NewStringPlatform");

    return decode(env, text);
}

static jobjectArray platform_strings(JNIEnv *env, const GPtrArray *texts)
{
    jclass string_class = (jclass)vm_known[VM_STRING]->mirror;
    jobjectArray array = (*env)->NewObjectArray(env, (jsize)texts->len, string_class, NULL);

    for (guint i = 0; array && i < texts->len; i++) {
        jstring string = platform_string(env, texts->pdata[i]);
        if (!string)
            return NULL;
        (*env)->SetObjectArrayElement(env, array, (jsize)i, string);
        (*env)->DeleteLocalRef(env, string);
    }
    return array;
}

static void add_pair(void *name, void *value, void *pairs)
{
    g_ptr_array_add(pairs, name);
    g_ptr_array_add(pairs, value);
}

VM_EXPORT(jobjectArray, JVM_GetProperties, JNIEnv *env)
{
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();

    g_hash_table_foreach(vm_properties, add_pair, pairs);
    return platform_strings(env, pairs);
}

VM_EXPORT(jobjectArray, JVM_GetVmArguments, JNIEnv *env)
{
    return platform_strings(env, vm_input_arguments);
}

static bool put_property(JNIEnv *env, jobject properties, const char *name, const char *value)
{
    jstring key = platform_string(env, name);
    jstring text = key ? platform_string(env, value ? value : "") : NULL;
    VM_ENTER(thread, env);

    if (text)
        vm_upcall(thread, VM_UPCALL_SET_PROPERTY, properties, key, text);
    return !vm_failed(thread);
}

VM_EXPORT(jobject, JVM_InitAgentProperties, JNIEnv *env, jobject properties)
{
    g_autoptr(GString) arguments = g_string_new(NULL);

    for (guint i = 0; i < vm_input_arguments->len; i++)
        g_string_append_printf(arguments, "%s%s", i ? " " : "",
                               (char *)vm_input_arguments->pdata[i]);
    bool done =
        put_property(env, properties, "sun.java.command", vm_property("sun.java.command")) &&
        put_property(env, properties, "sun.jvm.args", arguments->str) &&
        put_property(env, properties, "sun.jvm.flags", "");
    return done ? properties : NULL;
}
