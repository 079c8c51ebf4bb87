/* The names that JVMS 4 gives to flags and tags. Each function gives NULL for an unassigned value.
 */
#pragma once
#include <stdint.h>

typedef enum {
    CF_FLAGS_CLASS,
    CF_FLAGS_INNER_CLASS,
    CF_FLAGS_FIELD,
    CF_FLAGS_METHOD,
    CF_FLAGS_PARAMETER,
    CF_FLAGS_MODULE,
    CF_FLAGS_REQUIRES,
    CF_FLAGS_EXPORTS, /* and opens */
} CfFlagSet;

/* "ACC_PUBLIC" for bit 0. */
const char *cf_flag_name(CfFlagSet set, uint32_t bit);

/* "REF_getField" for 1. */
const char *cf_ref_kind_name(uint32_t kind);

/* The operand of newarray: "boolean" for 4. */
const char *cf_array_type_name(uint32_t type);

/* A step of a type annotation's path (JVMS 4.7.20.2): "ARRAY" for 0. */
const char *cf_path_kind_name(uint32_t kind);
enum { CF_PATH_TYPE_ARGUMENT = 3 };

/* What a type annotation is attached to (JVMS 4.7.20.1). */
typedef struct {
    const char *name;
    struct {
        const char *name; /* NULL after the last */
        uint8_t size;
    } operands[3];
} CfTarget;

const CfTarget *cf_annotation_target(uint32_t type);

/* The first two have a table of ranges for operands; the rest start with an offset into code. */
enum {
    CF_TARGET_LOCAL_VARIABLE = 0x40,
    CF_TARGET_RESOURCE_VARIABLE,
    CF_TARGET_FIRST_OFFSET = 0x43
};

/* The first frame type of each form of stack map frame (JVMS 4.7.4). */
enum {
    CF_FRAME_SAME = 0,
    CF_FRAME_ONE_ITEM = 64,
    CF_FRAME_RESERVED = 128,
    CF_FRAME_ONE_ITEM_EXTENDED = 247,
    CF_FRAME_CHOP = 248,
    CF_FRAME_SAME_EXTENDED = 251,
    CF_FRAME_APPEND = 252,
    CF_FRAME_FULL = 255,
};

/* The two verification types that have an operand. */
enum { CF_ITEM_OBJECT = 7, CF_ITEM_UNINITIALIZED = 8 };
