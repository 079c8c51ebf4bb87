#pragma once
#include <jvmkit/engine.h>

/* Analyses checked code that has no subroutines. Returns what is wrong with it, or NULL. */
const char *vm_analyze_code(CfArena *arena, const VmMethod *method, const CfCode *code,
                            VmCodeFlow *flow);

/* For a method that is being unloaded. */
void vm_free_frame_maps(VmMethod *method);
