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
    uint8_t since;  /* the first major version */
    bool repeats;   /* whether one table may hold several */
} CfAttributeInfo;

extern const CfAttributeInfo cf_attribute_info[];
