/* The native half of Accesses.java: each JNI function that loads or stores a reference. */
#include <jni.h>

JNIEXPORT jobject JNICALL Java_Accesses_throughJni(JNIEnv *env, jclass cls, jobject holder,
                                                   jobjectArray array);

JNIEXPORT jobject JNICALL Java_Accesses_throughJni(JNIEnv *env, jclass cls, jobject holder,
                                                   jobjectArray array)
{
    jfieldID field = (*env)->GetFieldID(env, cls, "field", "Ljava/lang/Object;");
    jfieldID shared = (*env)->GetStaticFieldID(env, cls, "shared", "Ljava/lang/Object;");
    jobject from_field = (*env)->GetObjectField(env, holder, field);
    jobject from_shared = (*env)->GetStaticObjectField(env, cls, shared);
    jobject from_array = (*env)->GetObjectArrayElement(env, array, 0);

    (*env)->SetObjectField(env, holder, field, from_array);
    (*env)->SetStaticObjectField(env, cls, shared, from_field);
    (*env)->SetObjectArrayElement(env, array, 0, from_shared);
    return (*env)->NewObjectArray(env, 3, (*env)->FindClass(env, "java/lang/Object"), from_field);
}
