/* Local references. They lie on the thread's handle stack, which frames divide. */
#pragma once
#include "jni/env.h"

typedef struct VmLocalFrame VmLocalFrame;
struct VmLocalFrame {
    VmLocalFrame *outer;
    VmRef *base;
    VmRef *hole;    /* no deleted reference lies below it; NULL when there is none at all */
    bool is_pushed; /* it belongs to no native method, and was allocated */
};

/* None of these collects. */

/* Like vm_local, but reuses the slots of deleted references. No VM_SCOPE may be open. */
jobject vm_jni_local(VmThread *thread, const VmObject *object);
void vm_delete_local(VmThread *thread, jobject reference);

void vm_push_local_frame(VmThread *thread);
/* Pops the newest frame, which was pushed. */
void vm_pop_local_frame(VmThread *thread);

/* The spec forbids most calls while an exception is pending, yet libraries make them. The exception
 * is set aside meanwhile, and comes back unless the call throws another. */
typedef struct {
    VmThread *thread;
    jobject exception;
} VmAside;

VM_INLINE VmAside vm_set_aside(VmThread *thread)
{
    VmAside aside = {thread, vm_local(thread, vm_decode(thread->exception))};

    thread->exception = 0;
    return aside;
}

VM_INLINE void vm_take_back(const VmAside *aside)
{
    if (VM_LIKELY(!aside->exception))
        return;
    if (!vm_failed(aside->thread))
        aside->thread->exception = *(VmHandle)aside->exception;
    vm_delete_local(aside->thread, aside->exception);
}

/* VM_ENTER for a JNI function that may run Java code. */
#define VM_ENTER_JAVA(thread, env) \
    VM_ENTER(thread, env);         \
    __attribute__((cleanup(vm_take_back), unused)) const VmAside aside = vm_set_aside(thread)
