/* The rows of known.h for reflection, modules, stack traces and method handles. */
#pragma once

// clang-format off
#define VM_REFLECTION_CLASSES(X) \
    X(BOOLEAN,                     "java/lang/Boolean") \
    X(CHARACTER,                   "java/lang/Character") \
    X(FLOAT,                       "java/lang/Float") \
    X(DOUBLE,                      "java/lang/Double") \
    X(BYTE,                        "java/lang/Byte") \
    X(SHORT,                       "java/lang/Short") \
    X(INTEGER,                     "java/lang/Integer") \
    X(LONG,                        "java/lang/Long") \
    X(RECORD,                      "java/lang/Record") \
    X(ASSERTION_DIRECTIVES,        "java/lang/AssertionStatusDirectives") \
    X(STACK_TRACE_ELEMENT,         "java/lang/StackTraceElement") \
    X(STACK_WALKER,                "java/lang/StackWalker") \
    X(ABSTRACT_STACK_WALKER,       "java/lang/StackStreamFactory$AbstractStackWalker") \
    X(STACK_FRAME_INFO,            "java/lang/StackFrameInfo") \
    X(CONSTRUCTOR,                 "java/lang/reflect/Constructor") \
    X(REFLECTED_FIELD,             "java/lang/reflect/Field") \
    X(PARAMETER,                   "java/lang/reflect/Parameter") \
    X(RECORD_COMPONENT,            "java/lang/reflect/RecordComponent") \
    X(CONSTANT_POOL,               "jdk/internal/reflect/ConstantPool") \
    X(METHOD_ACCESSOR,             "jdk/internal/reflect/MethodAccessorImpl") \
    X(METHOD_TYPE,                 "java/lang/invoke/MethodType") \
    X(LAMBDA_FACTORY,              "java/lang/invoke/InnerClassLambdaMetafactory") \
    X(ATOMIC_INTEGER,              "java/util/concurrent/atomic/AtomicInteger") \
    X(OBJECTS,                     "java/util/Objects") \
    X(CALL_SITE,                   "java/lang/invoke/CallSite") \
    X(ACCESS_CONTROLLER,           "java/security/AccessController") \
    X(PROTECTION_DOMAIN,           "java/security/ProtectionDomain") \
    X(ACCESS_CONTROL_CONTEXT,      "java/security/AccessControlContext") \
    X(RUNTIME_EXCEPTION,           "java/lang/RuntimeException") \
    X(INVOCATION_TARGET_EXCEPTION, "java/lang/reflect/InvocationTargetException")

#define VM_REFLECTION_FIELDS(X) \
    X(BOOLEAN,   boolean_value,   "value", "Z", false) \
    X(CHARACTER, character_value, "value", "C", false) \
    X(FLOAT,     float_value,     "value", "F", false) \
    X(DOUBLE,    double_value,    "value", "D", false) \
    X(BYTE,      byte_value,      "value", "B", false) \
    X(SHORT,     short_value,     "value", "S", false) \
    X(INTEGER,   integer_value,   "value", "I", false) \
    X(LONG,      long_value,      "value", "J", false) \
    X(MODULE, module_vm_module, "vmModule", "I", true) \
    X(MODULE, module_name,      "name",     "Ljava/lang/String;", false) \
    X(MODULE, module_loader,    "loader",   "Ljava/lang/ClassLoader;", false) \
    X(ASSERTION_DIRECTIVES, directives_classes,         "classes",        "[Ljava/lang/String;", false) \
    X(ASSERTION_DIRECTIVES, directives_class_enabled,   "classEnabled",   "[Z", false) \
    X(ASSERTION_DIRECTIVES, directives_packages,        "packages",       "[Ljava/lang/String;", false) \
    X(ASSERTION_DIRECTIVES, directives_package_enabled, "packageEnabled", "[Z", false) \
    X(ASSERTION_DIRECTIVES, directives_default,         "deflt",          "Z", false) \
    X(STACK_TRACE_ELEMENT, element_class,          "declaringClassObject", "Ljava/lang/Class;", false) \
    X(STACK_TRACE_ELEMENT, element_loader_name,    "classLoaderName", "Ljava/lang/String;", false) \
    X(STACK_TRACE_ELEMENT, element_module_name,    "moduleName",      "Ljava/lang/String;", false) \
    X(STACK_TRACE_ELEMENT, element_module_version, "moduleVersion",   "Ljava/lang/String;", false) \
    X(STACK_TRACE_ELEMENT, element_class_name,     "declaringClass",  "Ljava/lang/String;", false) \
    X(STACK_TRACE_ELEMENT, element_method_name,    "methodName",      "Ljava/lang/String;", false) \
    X(STACK_TRACE_ELEMENT, element_file_name,      "fileName",        "Ljava/lang/String;", false) \
    X(STACK_TRACE_ELEMENT, element_line,           "lineNumber",      "I", false) \
    X(STACK_FRAME_INFO, frame_info_member, "memberName", "Ljava/lang/Object;", false) \
    X(STACK_FRAME_INFO, frame_info_bci,    "bci",        "I", false) \
    VM_EXECUTABLE_FIELDS(X, METHOD, method) \
    VM_EXECUTABLE_FIELDS(X, CONSTRUCTOR, constructor) \
    X(METHOD, method_name,        "name",              "Ljava/lang/String;", false) \
    X(METHOD, method_return_type, "returnType",        "Ljava/lang/Class;", false) \
    X(METHOD, method_default,     "annotationDefault", "[B", false) \
    X(REFLECTED_FIELD, field_class,         "clazz",        "Ljava/lang/Class;", false) \
    X(REFLECTED_FIELD, field_slot,          "slot",         "I", false) \
    X(REFLECTED_FIELD, field_name,          "name",         "Ljava/lang/String;", false) \
    X(REFLECTED_FIELD, field_type,          "type",         "Ljava/lang/Class;", false) \
    X(REFLECTED_FIELD, field_modifiers,     "modifiers",    "I", false) \
    X(REFLECTED_FIELD, field_trusted_final, "trustedFinal", "Z", false) \
    X(REFLECTED_FIELD, field_signature,     "signature",    "Ljava/lang/String;", false) \
    X(REFLECTED_FIELD, field_annotations,   "annotations",  "[B", false) \
    X(PARAMETER, parameter_name,       "name",       "Ljava/lang/String;", false) \
    X(PARAMETER, parameter_modifiers,  "modifiers",  "I", false) \
    X(PARAMETER, parameter_executable, "executable", "Ljava/lang/reflect/Executable;", false) \
    X(PARAMETER, parameter_index,      "index",      "I", false) \
    X(RECORD_COMPONENT, component_class,            "clazz",       "Ljava/lang/Class;", false) \
    X(RECORD_COMPONENT, component_name,             "name",        "Ljava/lang/String;", false) \
    X(RECORD_COMPONENT, component_type,             "type",        "Ljava/lang/Class;", false) \
    X(RECORD_COMPONENT, component_accessor,         "accessor",    "Ljava/lang/reflect/Method;", false) \
    X(RECORD_COMPONENT, component_signature,        "signature",   "Ljava/lang/String;", false) \
    X(RECORD_COMPONENT, component_annotations,      "annotations", "[B", false) \
    X(RECORD_COMPONENT, component_type_annotations, "typeAnnotations", "[B", false) \
    X(CONSTANT_POOL, pool_class, "constantPoolOop", "Ljava/lang/Object;", false) \
    X(MEMBER_NAME, member_class, "clazz", "Ljava/lang/Class;", false) \
    X(MEMBER_NAME, member_name,  "name",  "Ljava/lang/String;", false) \
    X(MEMBER_NAME, member_type,  "type",  "Ljava/lang/Object;", false) \
    X(MEMBER_NAME, member_flags, "flags", "I", false) \
    X(METHOD_TYPE, type_result,     "rtype",  "Ljava/lang/Class;", false) \
    X(METHOD_TYPE, type_parameters, "ptypes", "[Ljava/lang/Class;", false) \
    X(LAMBDA_FACTORY, lambda_counter, "counter", "Ljava/util/concurrent/atomic/AtomicInteger;", false) \
    X(ATOMIC_INTEGER, atomic_value,   "value",   "I", false) \
    X(CALL_SITE, site_target, "target", "Ljava/lang/invoke/MethodHandle;", false) \
    X(THREAD, thread_access_context, "inheritedAccessControlContext", \
              "Ljava/security/AccessControlContext;", false) \
    X(ACCESS_CONTROL_CONTEXT, context_domains, "context", \
                              "[Ljava/security/ProtectionDomain;", false) \
    X(ACCESS_CONTROL_CONTEXT, context_privileged, "privilegedContext", \
                              "Ljava/security/AccessControlContext;", false) \
    X(ACCESS_CONTROL_CONTEXT, context_is_privileged, "isPrivileged", "Z", false) \
    X(ACCESS_CONTROL_CONTEXT, context_is_authorized, "isAuthorized", "Z", false)

/* Method and Constructor each declare these. */
#define VM_EXECUTABLE_FIELDS(X, id, prefix) \
    X(id, prefix##_class,                 "clazz",                "Ljava/lang/Class;", false) \
    X(id, prefix##_slot,                  "slot",                 "I", false) \
    X(id, prefix##_parameters,            "parameterTypes",       "[Ljava/lang/Class;", false) \
    X(id, prefix##_exceptions,            "exceptionTypes",       "[Ljava/lang/Class;", false) \
    X(id, prefix##_modifiers,             "modifiers",            "I", false) \
    X(id, prefix##_signature,             "signature",            "Ljava/lang/String;", false) \
    X(id, prefix##_annotations,           "annotations",          "[B", false) \
    X(id, prefix##_parameter_annotations, "parameterAnnotations", "[B", false)

#define VM_REFLECTION_METHODS(X) \
    X(NEW_INVOCATION_TARGET, INVOCATION_TARGET_EXCEPTION, "<init>", "(Ljava/lang/Throwable;)V") \
    X(NEW_BOOTSTRAP_ERROR, BOOTSTRAP_METHOD_ERROR, "<init>", "(Ljava/lang/Throwable;)V") \
    X(NEW_INTERNAL_ERROR, INTERNAL_ERROR, "<init>", "(Ljava/lang/Throwable;)V") \
    X(SIMPLE_NAME, CLASS, "getSimpleName", "()Ljava/lang/String;") \
    X(PASS_THROUGH, OBJECTS, "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;") \
    X(DO_STACK_WALK, ABSTRACT_STACK_WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;") \
    X(FIND_METHOD_TYPE, METHOD_HANDLE_NATIVES, "findMethodHandleType", \
      "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;") \
    X(LINK_CALL_SITE, METHOD_HANDLE_NATIVES, "linkCallSite", \
      "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;" \
      "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;") \
    X(LINK_DYNAMIC_CONSTANT, METHOD_HANDLE_NATIVES, "linkDynamicConstant", \
      "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;" \
      "Ljava/lang/Object;)Ljava/lang/Object;") \
    X(LINK_METHOD, METHOD_HANDLE_NATIVES, "linkMethod", \
      "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;" \
      "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;") \
    X(LINK_HANDLE_CONSTANT, METHOD_HANDLE_NATIVES, "linkMethodHandleConstant", \
      "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)" \
      "Ljava/lang/invoke/MethodHandle;")
// clang-format on
