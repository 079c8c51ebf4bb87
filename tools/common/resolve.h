/* Resolution of the entries of a constant pool, each once for each way in which it is used. */
#pragma once
#include "program.h"

typedef struct Resolution Resolution;
struct Resolution {
    const Failure *failure; /* if it is set, nothing else is */
    Class *cls;             /* the class that the entry names */
    LkField *field;
    LkMethod *method;
    CfRefKind kind;    /* 0 for a class */
    struct Call *call; /* see cflink's dispatch.c */
    Resolution *next;
};

Resolution *resolve_class(Program *program, Class *from, uint16_t index);

/* `writer` is the method that holds a putfield or putstatic instruction; else NULL. */
Resolution *resolve_member(Program *program, Class *from, uint16_t index, CfRefKind kind,
                           const LkMethod *writer);

/* A field or method as Java spells it. The caller frees it. */
char *member_name(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);
