/* Throwing. Each throw replaces the pending exception, and may collect. */
#pragma once
#include "jdk/known.h"
#include <jvmkit/engine.h>

/* Runs the (String) constructor, or with `format` NULL the one without parameters.
 * The message may be UTF-8 or modified UTF-8. */
void vm_throw(VmThread *thread, VmKnownClass id, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same for any Throwable class. `message` and `cause` may each be NULL. */
void vm_throw_new(VmThread *thread, VmClass *cls, const char *message, VmHandle cause);

/* Throws what `constructor`, which takes a Throwable, makes of the pending exception. */
void vm_wrap_pending(VmThread *thread, VmKnownMethod constructor);

/* Throws the Java error that a CF_ERROR or LK_ERROR stands for. */
void vm_throw_error(VmThread *thread, const GError *error);

/* These two run no Java code. */
/* True, with an exception pending, when the thread is quiet: see compiler.h. Never collects. */
bool vm_refuse_if_quiet(VmThread *thread);
void vm_throw_out_of_memory(VmThread *thread, const char *message);

/* None of the following collects. */

VM_INLINE void vm_rethrow(VmThread *thread, const VmObject *exception)
{
    thread->exception = vm_encode(exception);
}

/* Clears the pending exception and returns it, or NULL. */
VM_INLINE VmObject *vm_catch(VmThread *thread)
{
    VmObject *exception = vm_decode(thread->exception);

    thread->exception = 0;
    return exception;
}

/* Whether an instance of that class is pending. */
bool vm_pending_is(const VmThread *thread, VmKnownClass id);

/* For the boot: prepares the errors that must be thrown without running Java code. */
void vm_exceptions_init(VmThread *thread);
