/* Where each entry of a class's pool is used. */
#pragma once
#include <jvmkit/classfile.h>

typedef struct {
    uint16_t index;   /* the entry that is used */
    uint16_t holder;  /* the entry that refers to it; 0 for a use outside the pool */
    int32_t bci;      /* of an instruction; else -1 */
    uint32_t offset;  /* in the file */
    const char *role; /* the field's name, or the instruction's mnemonic */
    CfText member, descriptor, attribute; /* the innermost around it; their bytes may be NULL */
} Use;

typedef struct {
    GArray *all;     /* Use, by index and then by offset */
    uint32_t *first; /* those of entry i are all[first[i]] up to all[first[i + 1]] */
    bool *reached;   /* from outside the pool, directly or through other entries */
    CfText unknown;  /* an attribute whose contents cannot be searched; its bytes may be NULL */
} Uses;

/* `cls` may be damaged. */
Uses uses_find(CfArena *arena, const CfClass *cls);
void uses_clear(Uses *uses);

/* Marks every entry that a marked one leads to. Index 0 stands for all that is outside the pool. */
void uses_spread(const Uses *uses, bool *marked);

static inline const Use *use_at(const Uses *uses, uint32_t position)
{
    return &g_array_index(uses->all, Use, position);
}
