/* Visits every field of a class file in order, down to the insides of attributes. */
#pragma once
#include <jvmkit/bytecode.h>
#include <jvmkit/vocabulary.h>

/* A list, one of its items, or a named structure. */
typedef struct CfScope {
    const struct CfScope *parent; /* NULL at the top */
    const char *name;             /* an item has its list's */
    int32_t index;                /* of an item, or its pool index; else -1 */
    bool is_list;
    uint32_t offset;
    CfText title;      /* a member's or attribute's name; else its bytes are NULL */
    CfText descriptor; /* a member's; else its bytes are NULL */
} CfScope;

typedef enum {
    CF_FIELD_NUMBER,
    CF_FIELD_COUNT,    /* of the list that follows, whose name it has */
    CF_FIELD_LAYOUT,   /* a length or delta that follows from the other fields */
    CF_FIELD_CHOICE,   /* a tag, named by `label` */
    CF_FIELD_FLAGS,    /* of the set `flags` */
    CF_FIELD_INDEX,    /* into the pool; it may be 0, or wrong */
    CF_FIELD_POSITION, /* stands for the index `position` in the method's code */
    CF_FIELD_TEXT,
    CF_FIELD_BYTES,
    CF_FIELD_INSTRUCTION, /* `instruction`; `value` is the pool index that it holds, or 0 */
} CfFieldKind;

typedef struct {
    CfFieldKind kind;
    const char *name;
    uint32_t offset, size; /* the size is 0 for a value that other fields imply */
    uint32_t value;
    union {
        const char *label;
        CfFlagSet flags;
        uint32_t position;
        const CfInstruction *instruction;
    };
} CfField;

/* Any of the functions may be NULL. */
typedef struct {
    void (*enter)(void *context, const CfScope *scope);
    void (*leave)(void *context, const CfScope *scope);
    void (*field)(void *context, const CfScope *scope, const CfField *field);
} CfVisitor;

/* Visits `cls`, which may be damaged. The fields cover each byte once: those that cannot be
 * understood come as a CF_FIELD_BYTES named "unread". The first fault, such as an index of the
 * wrong kind or an attribute of the wrong length, gives false and a CF_ERROR_FORMAT with its byte
 * offset and path, but the walk goes on where it can. With a NULL `visitor` it only looks for
 * faults. */
bool cf_class_walk(const CfClass *cls, const CfVisitor *visitor, void *context, GError **error);

/* Whether `scope` is an entry of the constant pool. */
static inline bool cf_scope_is_constant(const CfScope *scope)
{
    return scope && scope->index >= 0 && strcmp(scope->name, "constant_pool") == 0;
}

/* Appends the way to `scope`, such as `methods[2] run > attributes[0] Code`. */
void cf_append_scope(GString *out, const CfScope *scope);
