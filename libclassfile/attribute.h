/* Where each attribute has a meaning (JVMS 4.7). */
#pragma once
#include <jvmkit/classfile.h>

typedef enum {
    CF_IN_CLASS = 1,
    CF_IN_FIELD = 2,
    CF_IN_STATIC_FIELD = 4,
    CF_IN_METHOD = 8,
    CF_IN_CODE = 16,
    CF_IN_COMPONENT = 32,
    CF_IN_MODULE = 64,
} CfPlace;

typedef struct {
    CfText name;
    uint8_t places; /* a set of CfPlace */
    uint16_t since; /* the first major version in which a JVM reads it */
    bool repeats;   /* whether one table may hold several */
} CfAttributeInfo;

extern const CfAttributeInfo cf_attribute_info[];

/* The kind of the attribute named by pool entry `name_index` in any of `places`, a set of CfPlace.
 */
CfAttributeKind cf_attribute_kind(const CfClass *cls, uint16_t name_index, uint32_t places);

/* As cf_class_read, but attributes that a JVM would pass over are CF_ATTR_UNKNOWN. */
const CfClass *cf_class_read_as_jvm(CfArena *arena, const uint8_t *bytes, size_t size,
                                    GError **error);
