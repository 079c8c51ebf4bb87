/* The reachable objects by class, as jmap -histo prints them. */
#pragma once
#include <jvmkit/types.h>

/* Stops the world. */
void vm_describe_histogram(VmThread *thread, GString *out);
