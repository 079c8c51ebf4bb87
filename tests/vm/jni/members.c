/* Calls, fields and arrays: the functions that exist once for each type. */
#include "report.h"

/* X(name in functions, C type, member of jvalue, descriptor, a value, its format) */
#define PRIMITIVES(X)                              \
    X(Boolean, jboolean, z, "Z", JNI_TRUE, "%d")   \
    X(Byte, jbyte, b, "B", -100, "%d")             \
    X(Char, jchar, c, "C", 0xfff0, "%d")           \
    X(Short, jshort, s, "S", -30000, "%d")         \
    X(Int, jint, i, "I", -2000000000, "%d")        \
    X(Long, jlong, j, "J", -5000000000000L, "%ld") \
    X(Float, jfloat, f, "F", 1.5f, "%g")           \
    X(Double, jdouble, d, "D", -2.25e100, "%g")

/* Defines NAME_v, which passes its last arguments to the function's V form. */
#define DEFINE_V(name, type, call)                                                                 \
    static type name##_v(JNIEnv *env, jobject object UNUSED, jclass cls UNUSED, jmethodID id, ...) \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, id);                                                                        \
        type result = call;                                                                        \
        va_end(list);                                                                              \
        return result;                                                                             \
    }

#define AS_V_FORMS(Name, type, ...)                                                         \
    DEFINE_V(virtual_##Name, type, JNI(Call##Name##MethodV, object, id, list))              \
    DEFINE_V(exact_##Name, type, JNI(CallNonvirtual##Name##MethodV, object, cls, id, list)) \
    DEFINE_V(static_##Name, type, JNI(CallStatic##Name##MethodV, cls, id, list))
PRIMITIVES(AS_V_FORMS)
AS_V_FORMS(Object, jobject, )
DEFINE_V(virtual_Void, int, (JNI(CallVoidMethodV, object, id, list), 0))
DEFINE_V(exact_Void, int, (JNI(CallNonvirtualVoidMethodV, object, cls, id, list), 0))
DEFINE_V(static_Void, int, (JNI(CallStaticVoidMethodV, cls, id, list), 0))
DEFINE_V(new, jobject, JNI(NewObjectV, cls, id, list))

/* Shows `say` the result of each of the nine ways to call. */
#define CALL_EVERY_WAY(Name, name, descriptor, say, array, ...)                   \
    do {                                                                          \
        jmethodID id = JNI(GetMethodID, base, name, descriptor);                  \
        jmethodID static_id = JNI(GetStaticMethodID, base, "s" name, descriptor); \
        say(JNI(Call##Name##Method, object, id, __VA_ARGS__));                    \
        say(JNI(Call##Name##MethodA, object, id, array));                         \
        say(virtual_##Name##_v(env, object, base, id, __VA_ARGS__));              \
        say(JNI(CallNonvirtual##Name##Method, object, base, id, __VA_ARGS__));    \
        say(JNI(CallNonvirtual##Name##MethodA, object, base, id, array));         \
        say(exact_##Name##_v(env, object, base, id, __VA_ARGS__));                \
        say(JNI(CallStatic##Name##Method, base, static_id, __VA_ARGS__));         \
        say(JNI(CallStatic##Name##MethodA, base, static_id, array));              \
        say(static_##Name##_v(env, object, base, static_id, __VA_ARGS__));        \
    } while (0)

#define AS_SAYER(Name, type, member, descriptor, value, format) \
    static void say_##Name(type x)                              \
    {                                                           \
        SAY(#Name " " format, x);                               \
    }
PRIMITIVES(AS_SAYER)
#define SAY_OBJECT(object) say_object(env, "Object", object)

#define AS_CALLS(Name, type, member, descriptor, value, format)              \
    CALL_EVERY_WAY(Name, #member, "(" descriptor ")" descriptor, say_##Name, \
                   &(jvalue){.member = (value)}, value);

static void constructors(JNIEnv *env, jclass base, jstring text)
{
    jmethodID id = JNI(GetMethodID, base, "<init>", "(IDLjava/lang/String;)V");
    const jvalue array[] = {{.i = 3}, {.d = 4.5}, {.l = text}};

    SAY_OBJECT(JNI(NewObject, base, id, 1, 2.5, text));
    SAY_OBJECT(JNI(NewObjectA, base, id, array));
    SAY_OBJECT(new_v(env, NULL, base, id, 5, 6.5, NULL));
    SAY_OBJECT(JNI(AllocObject, base));
    id = JNI(GetMethodID, base, "<init>", "(Ljava/lang/String;)V");
    SAY("failed construction gives null: %d", !JNI(NewObject, base, id, text));
    say_thrown(env, "constructor");
    JNI(AllocObject, JNI(FindClass, "java/lang/Number"));
    say_thrown(env, "abstract class");
}

static void odd_methods(JNIEnv *env, jclass base, jobject object)
{
    jclass derived = JNI(GetObjectClass, object), greeter = JNI(FindClass, "Natives$Greeter");

    SAY_OBJECT(
        JNI(CallObjectMethod, object, JNI(GetMethodID, derived, "greet", "()Ljava/lang/String;")));
    SAY_OBJECT(
        JNI(CallObjectMethod, object, JNI(GetMethodID, greeter, "greet", "()Ljava/lang/String;")));
    say_Int(JNI(CallStaticIntMethod, derived, JNI(GetStaticMethodID, derived, "si", "(I)I"), 1));
    JNI(GetMethodID, base, "si", "(I)I");
    say_thrown(env, "static as instance");
    JNI(GetStaticMethodID, base, "i", "(I)I");
    say_thrown(env, "instance as static");
    JNI(GetMethodID, base, "i", "no descriptor");
    say_thrown(env, "bad descriptor");
    JNI(GetMethodID, derived, "<init>", "(Ljava/lang/String;)V");
    say_thrown(env, "inherited constructor");
    JNI(CallIntMethod, NULL, JNI(GetMethodID, base, "i", "(I)I"), 1);
    say_thrown(env, "null receiver");
}

NATIVE(void, calls, jobject object)
{
    jclass base = JNI(FindClass, "Natives$Base");
    jstring text = JNI(NewStringUTF, "text");
    const jvalue several[] = {{.j = 1L << 40}, {.f = 0.5f}, {.l = text}};

    PRIMITIVES(AS_CALLS)
    CALL_EVERY_WAY(Object, "l", "(Ljava/lang/Object;)Ljava/lang/Object;", SAY_OBJECT,
                   &(jvalue){.l = text}, text);
    CALL_EVERY_WAY(Void, "v", "(JFLjava/lang/Object;)V", (void), several, 1L << 40, 0.5f, text);
    constructors(env, base, text);
    odd_methods(env, base, object);
}

#define USE_FIELDS(Name, member, descriptor, value, say)                              \
    do {                                                                              \
        jfieldID id = JNI(GetFieldID, derived, #member, descriptor);                  \
        jfieldID static_id = JNI(GetStaticFieldID, derived, "s" #member, descriptor); \
        JNI(Set##Name##Field, object, id, value);                                     \
        JNI(SetStatic##Name##Field, derived, static_id, value);                       \
        say(JNI(Get##Name##Field, object, id));                                       \
        say(JNI(GetStatic##Name##Field, derived, static_id));                         \
    } while (0)

#define AS_FIELDS(Name, type, member, descriptor, value, format) \
    USE_FIELDS(Name, member, descriptor, value, say_##Name);

NATIVE(void, fields, jobject object)
{
    jclass derived = JNI(GetObjectClass, object);
    jstring text = JNI(NewStringUTF, "text");

    PRIMITIVES(AS_FIELDS)
    USE_FIELDS(Object, l, "Ljava/lang/Object;", text, SAY_OBJECT);
    SAY_OBJECT(object);
    JNI(GetFieldID, derived, "si", "I");
    say_thrown(env, "static as instance");
    JNI(GetStaticFieldID, derived, "si", "J");
    say_thrown(env, "wrong type");
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type
#define AS_ARRAYS(Name, type, member, descriptor, value, format)                            \
    do {                                                                                    \
        jarray array = JNI(New##Name##Array, 4);                                            \
        type buffer[4] = {value, value};                                                    \
        JNI(Set##Name##ArrayRegion, array, 2, 2, buffer);                                   \
        type *elements = JNI(Get##Name##ArrayElements, array, NULL);                        \
        elements[0] = elements[3];                                                          \
        JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT);                     \
        elements[1] = elements[3];                                                          \
        JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT);                      \
        JNI(Get##Name##ArrayRegion, array, 0, 4, buffer);                                   \
        SAY(#Name " array " format " " format " " format, buffer[0], buffer[1], buffer[2]); \
        JNI(Get##Name##ArrayRegion, array, 3, 2, buffer);                                   \
        say_thrown(env, "past the end");                                                    \
        JNI(Set##Name##ArrayRegion, array, 1, -1, buffer);                                  \
        say_thrown(env, "negative count");                                                  \
    } while (0);

// NOLINTEND(bugprone-macro-parentheses)

NATIVE(void, arrays)
{
    jstring text = JNI(NewStringUTF, "text");
    jobjectArray strings = JNI(NewObjectArray, 3, JNI(GetObjectClass, text), text);

    PRIMITIVES(AS_ARRAYS)
    JNI(SetObjectArrayElement, strings, 1, NULL);
    for (jsize i = 0; i < JNI(GetArrayLength, strings); i++)
        SAY_OBJECT(JNI(GetObjectArrayElement, strings, i));
    JNI(SetObjectArrayElement, strings, 0, cls);
    say_thrown(env, "wrong element");
    JNI(GetObjectArrayElement, strings, 3);
    say_thrown(env, "index");
    JNI(NewIntArray, -1);
    say_thrown(env, "negative size");
}
