/* Calls the exports that a Java program does not reach, as intrinsics stand in for their natives or
 * only tools use them. The JDK installs no header for them. */
#include "report.h"

jint JVM_IHashCode(JNIEnv *env, jobject object);
void JVM_ArrayCopy(JNIEnv *env, jclass, jobject from, jint, jobject to, jint, jint length);
jstring JVM_InternString(JNIEnv *env, jstring string);
jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index);
void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject element);
jboolean JVM_IsInterface(JNIEnv *env, jclass cls);
jboolean JVM_IsArrayClass(JNIEnv *env, jclass cls);
jboolean JVM_IsPrimitiveClass(JNIEnv *env, jclass cls);
jboolean JVM_IsHiddenClass(JNIEnv *env, jclass cls);
jint JVM_GetClassModifiers(JNIEnv *env, jclass cls);
jint JVM_GetClassAccessFlags(JNIEnv *env, jclass cls);
jobject JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver, jobjectArray arguments);
jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor, jobjectArray arguments);
void JVM_FillInStackTrace(JNIEnv *env, jobject throwable);
jobject JVM_CurrentThread(JNIEnv *env, jclass);
jlong JVM_CurrentTimeMillis(JNIEnv *env, jclass);
jlong JVM_NanoTime(JNIEnv *env, jclass);
jlong JVM_MaxObjectInspectionAge(void);
jstring JVM_GetTemporaryDirectory(JNIEnv *env);
jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties);
char *JVM_NativePath(char *path);
void *JVM_RawMonitorCreate(void);
jint JVM_RawMonitorEnter(void *monitor);
void JVM_RawMonitorExit(void *monitor);
void JVM_RawMonitorDestroy(void *monitor);
int jio_snprintf(char *buffer, size_t size, const char *format, ...);
int jio_fprintf(FILE *stream, const char *format, ...);

#define EXPORTS(type, name, ...) \
    JNIEXPORT type Java_Exports_##name(JNIEnv *env UNUSED, jclass cls UNUSED, ##__VA_ARGS__)

EXPORTS(void, describe, jclass subject)
{
    SAY("%d %d %d %d %#x %#x", JVM_IsInterface(env, subject), JVM_IsArrayClass(env, subject),
        JVM_IsPrimitiveClass(env, subject), JVM_IsHiddenClass(env, subject),
        JVM_GetClassModifiers(env, subject),
        JVM_IsArrayClass(env, subject) ? 0 : JVM_GetClassAccessFlags(env, subject));
}

EXPORTS(void, shuffle, jobject array, jobject element)
{
    JVM_SetArrayElement(env, array, 0, element);
    say_thrown(env, "set");
    JVM_ArrayCopy(env, NULL, array, 0, array, 1, 2);
    say_object(env, "get", JVM_GetArrayElement(env, array, 1));
    JVM_ArrayCopy(env, NULL, array, 2, array, 0, 2);
    say_thrown(env, "copy");
    JVM_GetArrayElement(env, array, 3);
    say_thrown(env, "get");
}

EXPORTS(jint, hash, jobject object)
{
    return JVM_IHashCode(env, object);
}

EXPORTS(jstring, intern, jstring string)
{
    return JVM_InternString(env, string);
}

EXPORTS(jobject, invoke, jobject constructor, jobject method, jobjectArray arguments)
{
    jobject object = JVM_NewInstanceFromConstructor(env, constructor, arguments);

    return JVM_InvokeMethod(env, method, object, arguments);
}

EXPORTS(void, fill, jobject throwable, jobject properties)
{
    JVM_FillInStackTrace(env, throwable);
    JVM_InitAgentProperties(env, properties);
}

EXPORTS(jlong, clock, jboolean is_fine)
{
    return is_fine ? JVM_NanoTime(env, NULL) : JVM_CurrentTimeMillis(env, NULL);
}

EXPORTS(void, services)
{
    char text[] = "a//b";
    void *monitor = JVM_RawMonitorCreate();

    say_object(env, "thread", JVM_CurrentThread(env, NULL));
    say_object(env, "temporary", JVM_GetTemporaryDirectory(env));
    SAY("path: %s", JVM_NativePath(text));
    SAY("enter: %d", JVM_RawMonitorEnter(monitor));
    JVM_RawMonitorExit(monitor);
    JVM_RawMonitorDestroy(monitor);
    collect(env);
    SAY("age is small: %d", JVM_MaxObjectInspectionAge() < 60000);
    for (int number = 1234; number < 20000; number *= 10)
        jio_fprintf(stdout, "%d ", jio_snprintf(text, sizeof text, "%d", number));
    SAY("%s", text);
}
