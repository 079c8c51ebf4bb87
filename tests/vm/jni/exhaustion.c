/* The natives of Exhaustion.java. */
#include <jni.h>
#include <string.h>

enum { FRAME_SIZE = 20 << 10, LENGTH = 4000 };

JNIEXPORT jint JNICALL Java_Exhaustion_descend(JNIEnv *env, jclass cls, jint depth)
{
    volatile char frame[FRAME_SIZE];
    jmethodID again = (*env)->GetStaticMethodID(env, cls, "again", "(I)I");

    frame[0] = frame[FRAME_SIZE - 1] = 1;
    return again ? (*env)->CallStaticIntMethod(env, cls, again, depth) + frame[0] : 0;
}

static jobject make(JNIEnv *env, jclass cls, jint way)
{
    static jchar units[LENGTH];
    static char text[LENGTH];

    switch (way) {
    case 0:
        return (*env)->NewByteArray(env, LENGTH);
    case 1:
        return (*env)->NewObjectArray(env, LENGTH, cls, NULL);
    case 2:
        return (*env)->NewString(env, units, LENGTH);
    case 3:
        return (*env)->NewStringUTF(env, memset(text, 'x', LENGTH - 1));
    case 4:
        return (*env)->CallStaticObjectMethod(
            env, cls, (*env)->GetStaticMethodID(env, cls, "make", "()Ljava/lang/Object;"));
    default:
        cls = (*env)->FindClass(env, "java/lang/StringBuilder");
        return cls ? (*env)->NewObject(env, cls, (*env)->GetMethodID(env, cls, "<init>", "(I)V"),
                                       LENGTH)
                   : NULL;
    }
}

JNIEXPORT jthrowable JNICALL Java_Exhaustion_hoard(JNIEnv *env, jclass cls, jint way)
{
    while (make(env, cls, way))
        continue;
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    return thrown;
}
