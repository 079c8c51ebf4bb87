/* The natives through which the library finds and defines classes. */
#include "image/image.h"
#include "jdk/objects.h"
#include "jni/env.h"
#include "runtime/exceptions.h"
#include "runtime/loaders.h"
#include "runtime/text.h"

/* The flags of JVM_LookupDefineClass. Only the JDK's own generators set the last. */
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4, DEFINE_WITH_VM_ANNOTATIONS = 8 };

VM_EXPORT(jclass, JVM_FindClassFromBootLoader, JNIEnv *env, const char *name)
{
    VM_ENTER(thread, env);
    return vm_local_class(thread, vm_try_load_named(thread, vm_boot_loader, cf_text(name)));
}

/* Class.forName. `caller` may be null. */
VM_EXPORT(jclass, JVM_FindClassFromCaller, JNIEnv *env, const char *name, jboolean initialize,
          jobject loader_object, jclass caller)
{
    VM_ENTER(thread, env);
    VmLoader *loader = vm_loader_of(vm_unwrap(loader_object));
    VmClass *cls = vm_try_load_named(thread, loader, cf_text(name));

    if (!cls) {
        if (!vm_failed(thread))
            vm_throw(thread, VM_CLASS_NOT_FOUND_EXCEPTION, "%s", name);
        return NULL;
    }
    if (caller && !vm_check_package_access(thread, loader, vm_unwrap_class(caller), cls))
        return NULL;
    if (initialize && cls->lk.file && !vm_initialize(thread, cls))
        return NULL;
    return vm_local_class(thread, cls);
}

VM_EXPORT(jclass, JVM_FindLoadedClass, JNIEnv *env, jobject loader, jstring binary_name)
{
    VM_ENTER(thread, env);
    g_autofree char *text = vm_string_to_mutf8(vm_unwrap(binary_name));

    if (!text)
        return NULL;
    const LkSymbol *name = lk_find_symbol(vm_symbols, cf_text(g_strdelimit(text, ".", '/')));
    return vm_local_class(thread, vm_find_loaded_class(vm_loader_of(vm_unwrap(loader)), name));
}

VM_EXPORT(jclass, JVM_FindPrimitiveClass, JNIEnv *env, const char *name)
{
    VM_ENTER(thread, env);
    for (const char *type = "ZBCSIJFDV"; *type; type++)
        if (g_str_equal(vm_primitive_class(*type)->lk.name->text, name))
            return vm_local_class(thread, vm_primitive_class(*type));
    vm_throw(thread, VM_CLASS_NOT_FOUND_EXCEPTION, "%s", name);
    return NULL;
}

VM_EXPORT(jclass, JVM_DefineClassWithSource, JNIEnv *env, const char *name, jobject loader,
          const jbyte *bytes, jsize size, jobject domain, const char *source)
{
    VM_ENTER(thread, env);
    VmDefinition definition = {
        .loader = vm_loader_of(vm_unwrap(loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .size = (size_t)size,
        .source = source,
        .protection_domain = (VmHandle)domain,
    };

    vm_image_complete(&definition);
    return vm_local_class(thread, vm_define_class(thread, &definition));
}

VM_EXPORT(jclass, JVM_LookupDefineClass, JNIEnv *env, jclass lookup, const char *name,
          const jbyte *bytes, jsize size, jobject domain, jboolean initialize, int flags,
          jobject class_data)
{
    VM_ENTER(thread, env);
    VmClass *definer = vm_unwrap_class(lookup);
    const VmDefinition definition = {
        .loader = definer->loader,
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .size = (size_t)size,
        .is_trusted = flags & DEFINE_WITH_VM_ANNOTATIONS,
        .source = definer->lk.name->text,
        .protection_domain = (VmHandle)domain,
        .is_hidden = flags & DEFINE_HIDDEN,
        .is_weak = (flags & (DEFINE_HIDDEN | DEFINE_STRONG)) == DEFINE_HIDDEN,
        .nest_host = flags & DEFINE_NESTMATE ? vm_nest_host(thread, definer) : NULL,
        .class_data = (VmHandle)class_data,
    };
    VmClass *cls = vm_failed(thread) ? NULL : vm_define_class(thread, &definition);

    if (!cls || !(initialize ? vm_initialize(thread, cls) : vm_link_class(thread, cls)))
        return NULL;
    return vm_local_class(thread, cls);
}

VM_EXPORT(jstring, JVM_GetSystemPackage, JNIEnv *env, jstring name)
{
    VM_ENTER(thread, env);
    VM_LEASE(lease);
    const char *source = vm_boot_package_source(vm_string_symbol(lease, vm_unwrap(name)));

    return source ? vm_local(thread, vm_new_string(thread, cf_text(source))) : NULL;
}

VM_EXPORT(jobjectArray, JVM_GetSystemPackages, JNIEnv *env)
{
    VM_ENTER(thread, env);
    g_autoptr(GPtrArray) packages = vm_boot_packages();
    VmHandle names = vm_new_blank_array(thread, VM_STRING, packages->len);

    for (guint i = 0; names && i < packages->len; i++)
        if (!vm_set_element(thread, names, i, vm_symbol_string(thread, packages->pdata[i])))
            return NULL;
    return (jobjectArray)names;
}
