/* Linking, signatures, and the JNI functions that members.c leaves. */
#include "report.h"
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static JavaVM *loading_vm;
static jclass class_at_load;

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved UNUSED)
{
    JNIEnv *env = NULL;

    loading_vm = vm;
    SAY("future version: %d", (*vm)->GetEnv(vm, (void **)&env, 0x7f0000));
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    class_at_load = JNI(NewWeakGlobalRef, JNI(FindClass, "Natives"));
    return JNI_VERSION_10;
}

NATIVE(jint, overloaded__I, jint x)
{
    return x + 1;
}

NATIVE(jint, overloaded___3Ljava_lang_String_2, jobjectArray x)
{
    return JNI(GetArrayLength, x);
}

NATIVE(jint, odd_1name_00024_000e9)
{
    return JNI(GetVersion);
}

NATIVE(jboolean, truthy)
{
    return 2;
}

NATIVE(jbyte, narrow, jint x)
{
    return (jbyte)x;
}

NATIVE(jfloat, mix, jbyte b, jfloat f, jchar c, jdouble d, jshort s, jboolean z)
{
    SAY("%d %g %d %g %d %d", b, f, c, d, s, z);
    return f + (jfloat)d;
}

NATIVE(jdouble, many, jint a, jdouble b, jlong c, jfloat d, jbyte e, jdouble f, jshort g, jfloat h,
       jchar i, jdouble j, jboolean k, jfloat l, jstring m, jdouble n, jlong o, jdouble p, jfloat q)
{
    collect(env);
    SAY("%d %g %ld %g %d %g %d %g %d %g %d %g %g %ld %g %g", a, b, c, d, e, f, g, h, i, j, k, l, n,
        o, p, q);
    say_object(env, "argument after a collection", m);
    return p + q;
}

static jboolean holds_lock(JNIEnv *env, jobject object)
{
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID id = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");

    return JNI(CallStaticBooleanMethod, thread, id, object);
}

NATIVE(jboolean, holdsOwnLock)
{
    return holds_lock(env, cls);
}

NATIVE(jint, recurse, jint depth)
{
    return JNI(CallStaticIntMethod, cls, JNI(GetStaticMethodID, cls, "descend", "(I)I"), depth);
}

static jint twice(JNIEnv *env UNUSED, jclass cls UNUSED, jint x)
{
    return 2 * x;
}

NATIVE(void, register, jboolean on)
{
    if (!on) {
        SAY("unregister: %d", JNI(UnregisterNatives, cls));
        return;
    }
    SAY("register: %d",
        JNI(RegisterNatives, cls, &(JNINativeMethod){"registered", "(I)I", twice}, 1));
    SAY("register: %d", JNI(RegisterNatives, cls, &(JNINativeMethod){"descend", "(I)I", twice}, 1));
    say_thrown(env, "not native");
    SAY("register: %d", JNI(RegisterNatives, cls, &(JNINativeMethod){"absent", "(I)I", twice}, 1));
    say_thrown(env, "absent");
}

static void describe_string(JNIEnv *env, jstring string)
{
    jsize length = JNI(GetStringLength, string), size = JNI(GetStringUTFLength, string);
    const jchar *units = JNI(GetStringChars, string, NULL);
    const char *bytes = JNI(GetStringUTFChars, string, NULL);

    for (jsize i = 0; i < length; i++)
        printf("%04x ", units[i]);
    for (jsize i = 0; i <= size; i++)
        printf("%02x ", (unsigned char)bytes[i]);
    const jchar *critical = JNI(GetStringCritical, string, NULL);
    int difference = memcmp(critical, units, (size_t)length * sizeof *units);
    JNI(ReleaseStringCritical, string, critical);
    jstring copy = JNI(NewStringUTF, bytes);
    SAY("critical differs: %d, length of copy: %d", difference, JNI(GetStringLength, copy));
    JNI(ReleaseStringChars, string, units);
    JNI(ReleaseStringUTFChars, string, bytes);
}

NATIVE(void, strings)
{
    static const jchar units[] = {'a', 0, 0xe9, 0x20ac, 0xd83d, 0xde00, 0xd800};
    jstring string = NULL;
    jchar region[2];
    char bytes[8] = "-------";

    for (jsize count = 0; count <= 7; count++)
        describe_string(env, string = JNI(NewString, units, count));
    JNI(GetStringRegion, string, 2, 2, region);
    JNI(GetStringUTFRegion, string, 2, 2, bytes);
    SAY("regions: %x %x %s", region[0], region[1], bytes);
    JNI(GetStringRegion, string, 6, 2, region);
    say_thrown(env, "past the end");
    JNI(GetStringUTFRegion, string, -1, 1, bytes);
    say_thrown(env, "before the start");
}

static void define(JNIEnv *env, jbyteArray file, jobject loader)
{
    jbyte *bytes = JNI(GetByteArrayElements, file, NULL);
    jsize size = JNI(GetArrayLength, file);

    JNI(DefineClass, "Other", loader, bytes, size);
    say_thrown(env, "wrong name");
    JNI(DefineClass, NULL, loader, bytes, size / 2);
    say_thrown(env, "truncated");
    jclass defined = JNI(DefineClass, "Natives$Defined", loader, bytes, size);
    JNI(DefineClass, NULL, loader, bytes, size);
    say_thrown(env, "twice");
    memset(bytes, 0, (size_t)size);
    JNI(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
    say_object(env, "instance", JNI(AllocObject, defined));
}

static void reflect(JNIEnv *env, jobject method, jobject field)
{
    jclass base = JNI(FindClass, "Natives$Base");
    jmethodID method_id = JNI(FromReflectedMethod, method);
    jfieldID field_id = JNI(FromReflectedField, field);

    SAY("%d %d", JNI(CallStaticIntMethod, base, method_id, 8),
        JNI(GetStaticIntField, base, field_id));
    say_object(env, "method", JNI(ToReflectedMethod, base, method_id, JNI_TRUE));
    say_object(env, "field", JNI(ToReflectedField, base, field_id, JNI_TRUE));
    method_id = JNI(GetMethodID, base, "<init>", "()V");
    say_object(env, "constructor", JNI(ToReflectedMethod, base, method_id, JNI_FALSE));
}

NATIVE(void, classes, jbyteArray file, jobject loader, jobject method, jobject field)
{
    static const char *const names[] = {"Natives$Lazy",
                                        "Natives$Greeter",
                                        "[[I",
                                        "[LNatives;",
                                        "java/lang/Object",
                                        "java.lang.Object",
                                        "Absent",
                                        "[X",
                                        ""};
    jclass object = JNI(FindClass, "java/lang/Object");

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        jclass found = JNI(FindClass, names[i]);
        say_thrown(env, names[i]);
        if (!found)
            continue;
        say_object(env, "superclass", JNI(GetSuperclass, found));
        SAY("%d %d %d %d", JNI(IsAssignableFrom, found, object),
            JNI(IsAssignableFrom, object, found), JNI(IsInstanceOf, cls, found),
            JNI(IsInstanceOf, NULL, found));
    }
    SAY("same class as in JNI_OnLoad: %d", JNI(IsSameObject, cls, class_at_load));
    say_object(env, "module", JNI(GetModule, object));
    JNI(GetModule, NULL);
    say_thrown(env, "module of null");
    define(env, file, loader);
    reflect(env, method, field);
}

NATIVE(void, references)
{
    jobject local = JNI(NewStringUTF, "kept"), doomed = JNI(NewStringUTF, "doomed");
    jobject global = JNI(NewGlobalRef, local);
    jweak weak = JNI(NewWeakGlobalRef, local), dying = JNI(NewWeakGlobalRef, doomed);

    SAY("kinds: %d %d %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, global),
        JNI(GetObjectRefType, weak), JNI(GetObjectRefType, cls), JNI(GetObjectRefType, NULL));
    JNI(DeleteLocalRef, local);
    JNI(DeleteLocalRef, doomed);
    JNI(DeleteLocalRef, NULL);
    collect(env);
    say_object(env, "weak", JNI(NewLocalRef, weak));
    SAY("cleared: %d %d %d", JNI(IsSameObject, dying, NULL), !JNI(NewLocalRef, dying),
        !JNI(NewGlobalRef, dying));
    JNI(DeleteWeakGlobalRef, dying);
    JNI(DeleteWeakGlobalRef, weak);

    SAY("capacity: %d %d", JNI(EnsureLocalCapacity, 1000), JNI(PushLocalFrame, 10));
    jobject survivor = JNI(NewLocalRef, global);
    dying = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "popped"));
    JNI(DeleteGlobalRef, global);
    survivor = JNI(PopLocalFrame, survivor);
    collect(env);
    say_object(env, "survivor", survivor);
    SAY("popped: %d", JNI(IsSameObject, dying, NULL));
    JNI(PushLocalFrame, 1); /* the return pops it */
}

/* Always deletes the oldest of a few references, and so never the newest. */
NATIVE(jlong, churn, jint rounds)
{
    enum { WINDOW = 3 };
    jobject window[WINDOW] = {NULL};
    jlong intact = 0;

    for (jint i = 0; i < rounds; i++) {
        jobject next = JNI(NewLocalRef, cls);
        intact += window[i % WINDOW] && JNI(IsSameObject, window[i % WINDOW], cls);
        JNI(DeleteLocalRef, window[i % WINDOW]);
        window[i % WINDOW] = next;
    }
    return intact;
}

NATIVE(void, raise, jstring message)
{
    const char *text = JNI(GetStringUTFChars, message, NULL);

    JNI(ThrowNew, JNI(FindClass, "java/lang/IllegalStateException"), text);
    JNI(ReleaseStringUTFChars, message, text);
    JNI(DeleteLocalRef, message);
}

NATIVE(void, exceptions)
{
    jclass error = JNI(FindClass, "java/lang/AssertionError");
    jclass failure = JNI(FindClass, "java/io/IOException");

    JNI(MonitorEnter, error);
    SAY("throw: %d", JNI(ThrowNew, failure, NULL));
    jthrowable first = JNI(ExceptionOccurred);
    JNI(PushLocalFrame, 1);
    JNI(PopLocalFrame, NULL);
    JNI(MonitorExit, error);
    JNI(FindClass, "java/util/BitSet"); /* against the rules, yet common */
    SAY("still pending: %d", JNI(ExceptionCheck));
    say_thrown(env, "first");
    SAY("rethrow: %d", JNI(Throw, first));
    JNI(ExceptionDescribe);
    SAY("pending after its description: %d", JNI(ExceptionCheck));
}

NATIVE(void, monitors, jobject lock)
{
    for (int i = 0; i < 2; i++)
        SAY("enter: %d", JNI(MonitorEnter, lock));
    for (int i = 0; i < 3; i++) {
        SAY("held: %d", holds_lock(env, lock));
        SAY("exit: %d", JNI(MonitorExit, lock));
    }
    say_thrown(env, "not the owner");
}

NATIVE(jobject, buffers, jobject direct, jobject heap)
{
    static char memory[] = {1, 2, 3};

    SAY("direct: %d %ld", ((char *)JNI(GetDirectBufferAddress, direct))[3],
        JNI(GetDirectBufferCapacity, direct));
    SAY("others: %p %ld %p", JNI(GetDirectBufferAddress, heap), JNI(GetDirectBufferCapacity, heap),
        JNI(GetDirectBufferAddress, cls));
    return JNI(NewDirectByteBuffer, memory, sizeof memory);
}

static void *visit(void *result)
{
    JavaVM *vm = loading_vm;
    JNIEnv *env = NULL;
    JavaVMAttachArgs args = {JNI_VERSION_10, "visitor", NULL};

    SAY("before: %d", (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10));
    SAY("attach: %d", (*vm)->AttachCurrentThread(vm, (void **)&env, &args));
    *(jobject *)result = JNI(NewGlobalRef, current_thread(env));
    say_object(env, "attached", *(jobject *)result);
    SAY("the system loader's class is the same: %d",
        JNI(IsSameObject, JNI(FindClass, "Natives"), class_at_load));
    JNI(MonitorEnter, class_at_load);
    SAY("detach: %d", (*vm)->DetachCurrentThread(vm));
    return NULL;
}

NATIVE(void, threads)
{
    JavaVM *vm = NULL;
    jobject visitor = NULL;
    pthread_t id;

    JNI(GetJavaVM, &vm);
    SAY("same VM: %d, detach inside a native: %d", vm == loading_vm,
        (*vm)->DetachCurrentThread(vm));
    pthread_create(&id, NULL, visit, &visitor);
    pthread_join(id, NULL);
    jmethodID state =
        JNI(GetMethodID, JNI(GetObjectClass, visitor), "getState", "()Ljava/lang/Thread$State;");
    say_object(env, "state", JNI(CallObjectMethod, visitor, state));
    SAY("its monitor is free: %d", JNI(MonitorEnter, cls) == 0 && JNI(MonitorExit, cls) == 0);
}

NATIVE(jboolean, fillWhileCritical, jintArray array)
{
    jsize length = JNI(GetArrayLength, array);
    jint *outer = JNI(GetPrimitiveArrayCritical, array, NULL);
    jint *inner = JNI(GetPrimitiveArrayCritical, array, NULL);

    JNI(ReleasePrimitiveArrayCritical, array, inner, 0);
    usleep(1000);
    for (jsize i = 0; i < length; i++)
        outer[i] = i + 1;
    JNI(ReleasePrimitiveArrayCritical, array, outer, 0);
    return inner == outer;
}
