/* The boot image: a cache of what the VM would work out from the JDK in every run. It holds classes
 * that are parsed and laid out but not loaded, and the objects of the boot layer.
 * docs/boot-image.md has the whole picture. */
#pragma once
#include "runtime/loaders.h"

/* Maps an image that fits this VM and JDK, after making one if need be, and returns the table of
 * symbols to run with. A run that gets no image only takes longer. */
LkSymbols *vm_image_open(CfArena *arena);

/* The image's class of that name, if `source` (jrt:/MODULE) is where it comes from; else NULL. It
 * is no use until vm_define_class has taken it as VmDefinition.prebuilt. Never collects. */
VmClass *vm_image_class(const LkSymbol *name, const char *source);

/* These two serve the platform and application loaders, which read the JDK's classes in Java. */

/* Adds the image's class to what such a loader defines, if its bytes are the same. Never collects.
 */
void vm_image_complete(VmDefinition *definition);
/* Defines a class as the loader would. NULL with nothing pending when the loader has to be asked.
 */
VmClass *vm_image_load_class(VmThread *thread, VmLoader *loader, const LkSymbol *name);

/* Between phases 1 and 2 of the library's start. It leaves the boot layer where the library looks
 * for an archived one, unless this run's options ask for another. */
bool vm_image_restore_layer(VmThread *thread);

/* For --make-boot-image. The first gives the table of symbols, the second follows phase 2, and the
 * third follows the whole start and ends the process. So does any failure. */
LkSymbols *vm_image_begin(void);
void vm_image_save_layer(void);
void vm_image_finish(VmThread *thread);
