/* The JNI functions on strings. Native code always gets a copy, which ends with a zero. */
#include "jni/functions.h"
#include "runtime/exceptions.h"
#include "runtime/text.h"

static jstring new_string(JNIEnv *env, const jchar *units, jsize count)
{
    VM_ENTER_JAVA(thread, env);
    return vm_jni_local(thread, vm_new_string_utf16(thread, units, (size_t)count));
}

static jstring new_string_utf(JNIEnv *env, const char *bytes)
{
    VM_ENTER_JAVA(thread, env);
    return bytes ? vm_jni_local(thread, vm_new_string(thread, cf_text(bytes))) : NULL;
}

static jsize get_string_length(JNIEnv *env, jstring string)
{
    VM_ENTER(thread, env);
    return vm_string_length(vm_unwrap(string));
}

static jchar *copy_units(const VmObject *string, jsize start, jsize count)
{
    jchar *units = g_new(jchar, (size_t)count + 1);

    vm_string_region(string, start, count, units);
    units[count] = 0;
    return units;
}

static const jchar *get_string_chars(JNIEnv *env, jstring handle, jboolean *is_copy)
{
    VM_ENTER(thread, env);
    const VmObject *string = vm_unwrap(handle);

    vm_report_copy(is_copy, true);
    return copy_units(string, 0, vm_string_length(string));
}

static void release_string_chars(JNIEnv *env G_GNUC_UNUSED, jstring string G_GNUC_UNUSED,
                                 const jchar *units)
{
    g_free((jchar *)units);
}

static const char *get_string_utf_chars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    VM_ENTER(thread, env);
    vm_report_copy(is_copy, true);
    return vm_string_to_mutf8(vm_unwrap(string));
}

static void release_string_utf_chars(JNIEnv *env G_GNUC_UNUSED, jstring string G_GNUC_UNUSED,
                                     const char *bytes)
{
    g_free((char *)bytes);
}

static jsize get_string_utf_length(JNIEnv *env, jstring string)
{
    VM_ENTER(thread, env);
    g_autofree char *bytes = vm_string_to_mutf8(vm_unwrap(string));

    return (jsize)strlen(bytes);
}

static bool check_region(VmThread *thread, jstring string, jsize start, jsize count)
{
    if (vm_is_region(start, count, vm_string_length(vm_unwrap(string))))
        return true;
    vm_throw(thread, VM_STRING_INDEX_EXCEPTION, NULL);
    return false;
}

static void get_string_region(JNIEnv *env, jstring string, jsize start, jsize count, jchar *units)
{
    VM_ENTER(thread, env);
    if (check_region(thread, string, start, count) && count)
        vm_string_region(vm_unwrap(string), start, count, units);
}

static void get_string_utf_region(JNIEnv *env, jstring string, jsize start, jsize count,
                                  char *bytes)
{
    VM_ENTER(thread, env);
    if (!check_region(thread, string, start, count) || !bytes)
        return;
    g_autofree jchar *units = copy_units(vm_unwrap(string), start, count);
    bytes[cf_mutf8_encode(units, (size_t)count, bytes)] = '\0';
}

void vm_jni_add_strings(VmJniTable *table)
{
    table->NewString = new_string;
    table->NewStringUTF = new_string_utf;
    table->GetStringLength = get_string_length;
    table->GetStringUTFLength = get_string_utf_length;
    table->GetStringChars = table->GetStringCritical = get_string_chars;
    table->ReleaseStringChars = table->ReleaseStringCritical = release_string_chars;
    table->GetStringUTFChars = get_string_utf_chars;
    table->ReleaseStringUTFChars = release_string_utf_chars;
    table->GetStringRegion = get_string_region;
    table->GetStringUTFRegion = get_string_utf_region;
}
