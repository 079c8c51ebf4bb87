/* Sleeping on a word. */
#pragma once
#include <jvmkit/types.h>
#include <stdatomic.h>

enum { VM_FOREVER = -1 };

/* Sleeps while the word holds `expected`, for at most `nanos`. It may return early. */
void vm_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t nanos);
void vm_futex_wake_all(_Atomic uint32_t *word);

/* An event is a word that one thread waits on. It remembers one signal, which a wait consumes. */
void vm_event_wait(_Atomic uint32_t *event, int64_t nanos);
void vm_event_signal(_Atomic uint32_t *event);
/* Whether its thread is asleep on it, and has not been signalled. */
bool vm_event_is_awaited(const _Atomic uint32_t *event);
/* Consumes the signal, if there is one, without waiting. */
bool vm_event_take(_Atomic uint32_t *event);
