/* The library's methods that the VM implements itself. */
#pragma once
#include <jvmkit/object.h>

/* A native method that runs in the running state, without JNI. It has a frame, and its `args` are
 * roots, so &args[n].ref is a handle. Handles that it makes are released on return. */
typedef VmValue (*VmBuiltin)(VmThread *thread, VmValue *args);

/* For a native with no work in this VM, such as a registerNatives of builtins. It returns 0. */
VmValue vm_do_nothing(VmThread *thread, VmValue *args);

/* With both, the intrinsic is tried first. A native with only an intrinsic, which declines, goes
 * through JNI. */
typedef struct {
    const char *name;
    const char *descriptor; /* NULL matches every overload */
    VmIntrinsic intrinsic;
    VmBuiltin builtin;
} VmBinding;

/* A class may appear in several sets. */
typedef struct {
    const char *class_name;
    const VmBinding *bindings; /* ends with a NULL name */
} VmClassBindings;

/* Each set ends with a NULL class name. */
extern const VmClassBindings vm_core_bindings[];       /* objects, classes, threads, references */
extern const VmClassBindings vm_array_bindings[];      /* copying, filling and comparing arrays */
extern const VmClassBindings vm_string_bindings[];     /* strings and their builders */
extern const VmClassBindings vm_math_bindings[];       /* numbers */
extern const VmClassBindings vm_search_bindings[];     /* searching strings */
extern const VmClassBindings vm_coding_bindings[];     /* between Latin-1, UTF-16 and ASCII */
extern const VmClassBindings vm_unsafe_bindings[];     /* Unsafe, Perf, ScopedMemoryAccess */
extern const VmClassBindings vm_handle_bindings[];     /* method handles */
extern const VmClassBindings vm_reflection_bindings[]; /* reflection and stack walks */
extern const VmClassBindings vm_management_bindings[]; /* java.management */
extern const VmClassBindings vm_agent_bindings[];      /* java.instrument */
extern const VmClassBindings vm_jimage_bindings[];

/* These need particular instructions; without them the library's own code runs. */
extern const VmClassBindings vm_aes_bindings[];
extern const VmClassBindings vm_base64_bindings[];
extern const VmClassBindings vm_big_integer_bindings[];
extern const VmClassBindings vm_checksum_bindings[];
extern const VmClassBindings vm_digest_bindings[];
extern const VmClassBindings vm_ghash_bindings[];

void vm_bindings_init(void);

/* Sets the intrinsic of each method of a class that the boot loader defines. */
void vm_bind_intrinsics(VmClass *cls);

/* NULL when the method has none. */
VmBuiltin vm_find_builtin(const VmMethod *method);
