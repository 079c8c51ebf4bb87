/* Each object's shadow: its site, and the depth of the frame that owns it. What an object holds is
 * never owned by a deeper frame than the object is. Nothing here collects. */
#pragma once
#include <jvmkit/gc.h>

/* The depth of an object that other threads may reach, or that no instruction has made. The oldest
 * frame of a thread has the next. */
enum { SHARED_DEPTH = 0 };

bool shadows_create(VmSpan heap, GError **error);
/* For memory that is about to hold new objects. */
void shadows_clear(VmSpan span);

/* Gives a new object to the frame at `depth`. */
void shadow_begin(const VmObject *object, uint32_t site, uint32_t depth);
/* SHARED_DEPTH for null. */
uint32_t shadow_depth(const VmObject *object);
/* Hands the object and all that it leads to over to the frame at `depth`, unless an older one has
 * them. `object` may be NULL. */
void shadow_lower(VmObject *object, uint32_t depth);
