/* Pool entries as text, with their references resolved. Any index is safe: one that is wrong for
 * its place shows as "#N". */
#pragma once
#include "libtext/text.h"
#include <jvmkit/classfile.h>

/* The entry's own characters, still to be escaped: `java/io/PrintStream.println:(I)V`. */
void constant_add(GString *out, const CfClass *cls, uint16_t index);

/* The same, but a dynamic entry has its bootstrap method and arguments for its row's number, so the
 * text does not depend on the order of anything. Past a fixed depth or size it ends in "...". */
void constant_add_deep(GString *out, const CfClass *cls, uint16_t index);

/* As javap spells it, in UTF-8, with `extra` escapes besides javap's. */
void constant_add_javap(GString *out, const CfClass *cls, uint16_t index, Escapes extra);

/* The text that an entry names first, as a Class does; "?" if `index` is not one with `tag`. */
CfText constant_name(const CfClass *cls, uint16_t index, CfTag tag);
