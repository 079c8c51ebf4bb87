#include "jdk/reflect/internal.h"
#include "jdk/stack/internal.h"

const VmClassBindings vm_reflection_bindings[] = {
    {"java/lang/Class", vm_class_query_bindings},
    {"java/lang/Throwable", vm_throwable_bindings},
    {"java/lang/reflect/Array", vm_reflect_array_bindings},
    {"java/security/AccessController", vm_access_controller_bindings},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", vm_constructor_accessor_bindings},
    {"jdk/internal/reflect/NativeMethodAccessorImpl", vm_method_accessor_bindings},
    {"jdk/internal/reflect/Reflection", vm_access_flags_bindings},
    {"jdk/internal/reflect/Reflection", vm_caller_bindings},
    {0},
};
