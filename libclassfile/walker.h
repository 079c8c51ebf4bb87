/* The steps in which walk.c and walk_attributes.c describe the class-file format. */
#pragma once
#include "attribute.h"
#include <jvmkit/reader.h>
#include <jvmkit/walk.h>

typedef struct {
    const CfClass *cls;
    CfReader in;
    CfVisitor visitor;
    void *context;
    const CfScope *scope;
    uint32_t places;     /* where the attributes now being walked are; a set of CfPlace */
    uint32_t nesting;    /* of annotation values */
    uint32_t next_frame; /* the position that a stack map frame's delta adds to */
    GError *error;
} CfWalker;

typedef void CfWalkStep(CfWalker *w);

/* Sets of tags that an index may refer to. */
#define TAG(name) (1U << CF_TAG_##name)
#define OR_ZERO TAG(NONE)
#define NUMERIC (TAG(INTEGER) | TAG(FLOAT) | TAG(LONG) | TAG(DOUBLE))
#define LOADABLE \
    (NUMERIC | TAG(CLASS) | TAG(STRING) | TAG(METHOD_HANDLE) | TAG(METHOD_TYPE) | TAG(DYNAMIC))

/* Notes a fault in the `size` bytes just read. */
G_GNUC_PRINTF(3, 4) void cf_walk_fault(CfWalker *w, uint32_t size, const char *format, ...);

/* Each of these reads one field, reports it and gives its value. */
uint32_t cf_walk_number(CfWalker *w, const char *name, uint32_t size);
uint32_t cf_walk_layout(CfWalker *w, const char *name, uint32_t size);
uint32_t cf_walk_count(CfWalker *w, const char *list_name, uint32_t size);
uint32_t cf_walk_flags(CfWalker *w, const char *name, CfFlagSet set);
uint32_t cf_walk_index(CfWalker *w, const char *name, uint32_t tags);
uint32_t cf_walk_position(CfWalker *w, const char *name, uint32_t size, uint32_t base);
/* A byte that `label` has no name for is a fault, and ends the attribute or class. */
uint32_t cf_walk_choice(CfWalker *w, const char *name, const char *(*label)(uint32_t));
void cf_walk_bytes(CfWalker *w, const char *name, CfFieldKind kind, size_t size);

void cf_walk_structure(CfWalker *w, const char *name, CfWalkStep *step);
void cf_walk_items(CfWalker *w, const char *name, uint32_t count, CfWalkStep *step);
/* A two-byte count, then the items. */
void cf_walk_list(CfWalker *w, const char *name, CfWalkStep *step);

void cf_walk_instructions(CfWalker *w, uint32_t length);
void cf_walk_members(CfWalker *w, const char *name, uint32_t places);
void cf_walk_attributes(CfWalker *w, uint32_t places);
void cf_walk_attribute_contents(CfWalker *w, CfAttributeKind kind);
void cf_walk_class_entry(CfWalker *w);
