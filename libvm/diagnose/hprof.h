/* The contents of a heap dump. The world is stopped, and an object's id is its address. */
#pragma once
#include "diagnose/hprof_stream.h"

/* hprof_objects.c */

/* The names of the classes, and of their fields. */
void hprof_write_names(Hprof *out);
/* Every class and reachable object. Gives the number of arrays that were too long for a record. */
uint32_t hprof_write_objects(Hprof *out);

/* Metadata is 8-aligned and lies below 2 GiB, so its address makes a serial number. */
VM_INLINE uint32_t hprof_class_serial(const VmClass *cls)
{
    return vm_narrow(cls) / 8;
}

/* hprof_roots.c */

void hprof_write_traces(Hprof *out);
void hprof_write_roots(Hprof *out);
