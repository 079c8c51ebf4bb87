/* The faults of Crash.java. */
#include <jni.h>
#include <stdlib.h>
#include <string.h>

static volatile int limit = -1;

static int descend(int depth)
{
    volatile char frame[256] = {0};

    return depth == limit ? 0 : descend(depth + 1) + frame[depth & 255];
}

JNIEXPORT void Java_Crash_inNative(JNIEnv *env, __attribute__((unused)) jclass cls, jstring name)
{
    const char *how = (*env)->GetStringUTFChars(env, name, NULL);

    if (strcmp(how, "abort") == 0)
        abort();
    if (strcmp(how, "trap") == 0)
        __builtin_trap();
    limit = descend(0);
}
