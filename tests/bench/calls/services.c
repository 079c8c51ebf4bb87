/* The native methods of Services.java. */
#include <jni.h>
#include <stddef.h>

static jfieldID count;
static jmethodID twice;

static jint add(JNIEnv *env, jclass cls, jint a, jint b)
{
    (void)env, (void)cls;
    return a ^ b;
}

static jdouble mix(JNIEnv *env, jclass cls, jlong a, jdouble b, jobject c, jfloat d)
{
    (void)env, (void)cls;
    return c ? (jdouble)a + b + d : 0;
}

static jint read_field(JNIEnv *env, jobject self)
{
    return (*env)->GetIntField(env, self, count);
}

static jint call_back(JNIEnv *env, jclass cls, jint times)
{
    jint result = 0;

    for (jint i = 0; i < times; i++)
        result ^= (*env)->CallStaticIntMethod(env, cls, twice, i);
    return result;
}

static jlong sum(JNIEnv *env, jclass cls, jintArray array)
{
    jsize length = (*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    jlong result = 0;

    (void)cls;
    for (jsize i = 0; i < length; i++)
        result += elements[i];
    (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
    return result;
}

static jstring echo(JNIEnv *env, jclass cls, jstring text)
{
    const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
    jstring result = (*env)->NewStringUTF(env, bytes);

    (void)cls;
    (*env)->ReleaseStringUTFChars(env, text, bytes);
    return result;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved)
{
    static const JNINativeMethod natives[] = {
        {"add", "(II)I", add},
        {"mix", "(JDLjava/lang/Object;F)D", mix},
        {"readField", "()I", read_field},
        {"callBack", "(I)I", call_back},
        {"sum", "([I)J", sum},
        {"echo", "(Ljava/lang/String;)Ljava/lang/String;", echo},
    };
    JNIEnv *env;

    (void)reserved;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    jclass cls = (*env)->FindClass(env, "Services");
    count = (*env)->GetFieldID(env, cls, "count", "I");
    twice = (*env)->GetStaticMethodID(env, cls, "twice", "(I)I");
    (*env)->RegisterNatives(env, cls, natives, sizeof natives / sizeof *natives);
    return JNI_VERSION_10;
}
