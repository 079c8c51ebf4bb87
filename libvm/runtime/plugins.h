/* The plugins that this VM runs with. */
#pragma once
#include <jvmkit/engine.h>
#include <jvmkit/gc.h>

/* Chosen before the VM boots. */
extern const VmGcPlugin *vm_gc;
extern const VmEnginePlugin *vm_engine;
