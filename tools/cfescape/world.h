/* The program as the IR sees it: classes that are loaded and linked, but never run. */
#pragma once
#include "common/program.h"
#include <jvmkit/ir_host.h>

typedef struct {
    Program *program;
    GHashTable *facts;   /* from a class to what classes.c has found out */
    GHashTable *objects; /* from a class or a string's symbol to its IrObject */
    /* These are NULL unless the world is closed. */
    GPtrArray *own_classes;      /* all outside the JDK */
    GHashTable *open_interfaces; /* that invokedynamic can implement */
    GHashTable *targets;         /* from a method to those that a call of it can run */
    bool checks_ir;
} World;

/* The descriptor of the elements. */
static inline char primitive_of_newarray(const CfInstruction *newarray)
{
    enum { T_BOOLEAN = 4 };

    return "ZCFDBSIJ"[newarray->value - T_BOOLEAN];
}

/* classes.c */

World world_new(Program *program);
void world_clear(World *world);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(World, world_clear)

/* Verified code without subroutines. Else NULL, and if the method has code, `*problem` is set. */
const CfCode *code_of(World *world, const LkMethod *method, const char **problem);
bool has_finalizer(World *world, const LkClass *cls);
/* Whether initialising the class runs any code. */
bool has_initializer(World *world, const LkClass *cls);

/* host.c: the exhaustive graph; if it `inlines`, it is simplified too. NULL, with a `refusal`, when
 * there can be none. */
IrGraph *build_graph(World *world, CfArena *arena, const LkMethod *method, bool inlines,
                     const char **refusal);

/* targets.c */

/* From now on, `names` are taken for all the classes outside the JDK. */
void close_world(World *world, const GPtrArray *names);
/* As IrEscapeJob.targets. */
const LkMethod *const *targets_of(World *world, const LkMethod *method, IrCallKind kind);
