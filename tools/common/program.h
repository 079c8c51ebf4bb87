/* A program's classes, loaded and linked by libvm/link as the VM would, without running any. */
#pragma once
#include "class_path.h"
#include "exports.h"

/* A Java error that the VM would throw. */
typedef struct {
    const char *error;   /* NoSuchMethodError */
    const char *cause;   /* the class or member at fault, which groups failures */
    const char *message; /* the VM's */
    const char *origin;  /* where the class at fault was found; may be NULL */
} Failure;

typedef struct Class Class;
struct Class {
    LkClass lk;
    const FoundClass *found; /* NULL for an array, a primitive or a missing class */
    const Failure *failure;  /* why it cannot be loaded; if so, only its name is set in `lk` */
    bool is_loading, is_initialized, is_counted;
    Class *nest_host;
    struct Resolution **resolved; /* see resolve.c */
    struct Usage *usage;          /* see cflink's dispatch.c */
};

typedef struct {
    LkMethod lk;
    bool is_reached;
} Method;

/* For one thread at a time. Everything that it gives lives as long as it does. */
typedef struct {
    LkHost host;
    ClassPath *path;
    Exports *exports;
    CfArena *arena, *symbol_arena;
    LkSymbols *symbols;
    GHashTable *classes; /* symbol to Class */
    uint32_t load_depth;
} Program;

Program *program_new(ClassPath *path);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* `name` is a class name in internal form, or the descriptor of an array. Never NULL. */
Class *program_load(Program *program, CfText name);

/* Loads the class for `from`, and checks its access to it. `*failure` is set unless it succeeds. */
Class *program_resolve(Program *program, Class *from, CfText name, const Failure **failure);

/* Takes `cause`. `at_fault` may be NULL. */
const Failure *program_failure(Program *program, const char *error, char *cause,
                               const char *message, const LkClass *at_fault);

/* The Java class of a CF_ERROR or LK_ERROR, without its package. */
const char *java_error_name(const GError *error);

static inline Class *class_of(const LkClass *cls)
{
    return (Class *)cls;
}

/* NULL unless the class is the JDK's. */
static inline const char *class_module(const Class *cls)
{
    return cls->found ? cls->found->module : NULL;
}
