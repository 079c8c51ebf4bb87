/* What the test's C programs share. They print what they see, for comparison between VMs. */
#pragma once
#include <jni.h>
#include <stdio.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define UNUSED __attribute__((unused))
#define SAY(...) (printf(__VA_ARGS__), putchar('\n'), fflush(stdout))

/* Prints String.valueOf(object). */
static inline void say_object(JNIEnv *env, const char *what, jobject object)
{
    JNI(PushLocalFrame, 4);
    jclass cls = JNI(FindClass, "java/lang/String");
    jmethodID value_of =
        JNI(GetStaticMethodID, cls, "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
    jstring string = JNI(CallStaticObjectMethod, cls, value_of, object);
    const char *text = JNI(GetStringUTFChars, string, NULL);

    SAY("%s: %s", what, text);
    JNI(ReleaseStringUTFChars, string, text);
    JNI(PopLocalFrame, NULL);
}

/* Clears the pending exception, and prints its class: JNI fixes no messages. */
static inline void say_thrown(JNIEnv *env, const char *what)
{
    jthrowable exception = JNI(ExceptionOccurred);

    JNI(ExceptionClear);
    say_object(env, what, exception ? JNI(GetObjectClass, exception) : NULL);
}

static inline void collect(JNIEnv *env)
{
    jclass system = JNI(FindClass, "java/lang/System");

    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

static inline jobject current_thread(JNIEnv *env)
{
    jclass cls = JNI(FindClass, "java/lang/Thread");

    return JNI(CallStaticObjectMethod, cls,
               JNI(GetStaticMethodID, cls, "currentThread", "()Ljava/lang/Thread;"));
}

#define NATIVE(type, name, ...) \
    JNIEXPORT type Java_Natives_##name(JNIEnv *env UNUSED, jclass cls UNUSED, ##__VA_ARGS__)
