/* The JDK's libjimage, as far as the library uses it: Java code reads lib/modules through the VM's
 * own mapping. The real one would load libstdc++, and Java's own way to map a file would start
 * java.nio.channels and java.lang.invoke. */
#include "jdk/bindings.h"
#include "jdk/home.h"
#include "jdk/instances.h"
#include "jni/env.h"
#include "runtime/classes.h"
#include "runtime/options.h"
#include "runtime/text.h"

/* By this name System.loadLibrary finds that the process has the library built in. */
VM_EXPORT(jint, JNI_OnLoad_jimage, JavaVM *vm G_GNUC_UNUSED, void *reserved G_GNUC_UNUSED)
{
    return JNI_VERSION_1_8;
}

/* Null for another file, which the library then maps itself. */
static VmValue get_native_map(VmThread *thread, VmValue *args)
{
    g_autofree char *wanted = vm_string_to_utf8(vm_decode(args[0].ref));
    size_t size = 0;
    const void *bytes = cf_image_contents(vm_jdk_classes, &size);

    if (!vm_is_modules_of(vm_options.java_home, wanted) || size > INT32_MAX)
        return vm_ref(0);
    return vm_object_value(vm_new_direct_buffer(thread, (void *)bytes, (int64_t)size));
}

static const VmBinding native_image_buffer[] = {{"getNativeMap", .builtin = get_native_map}, {0}};

const VmClassBindings vm_jimage_bindings[] = {
    {"jdk/internal/jimage/NativeImageBuffer", native_image_buffer},
    {0},
};
