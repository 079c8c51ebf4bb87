/* Names and descriptors (JVMS 4.2, 4.3). */
#pragma once
#include <glib.h>
#include <jvmkit/mutf8.h>

/* A class name in internal form, or the descriptor of an array. */
bool cf_is_class_name(CfText name);
bool cf_is_field_descriptor(CfText descriptor);
bool cf_is_method_descriptor(CfText descriptor);

/* Whether Java source allows code point `c` at the start of an identifier, or later in one. */
bool cf_is_identifier_char(gunichar c, bool first);

/* The rest of this header needs valid descriptors. A type is named by its first character. */

static inline bool cf_type_is_reference(char type)
{
    return type == 'L' || type == '[';
}

/* The local variables that a value fills. */
static inline uint32_t cf_type_slots(char type)
{
    return type == 'V' ? 0 : type == 'J' || type == 'D' ? 2 : 1;
}

/* for (CfParameters p = cf_parameters(descriptor); cf_parameters_next(&p);) use(p.type); */
typedef struct {
    CfText type;
} CfParameters;

static inline CfParameters cf_parameters(CfText descriptor)
{
    return (CfParameters){{descriptor.bytes, 1}};
}

static inline bool cf_parameters_next(CfParameters *parameters)
{
    const char *start = parameters->type.bytes + parameters->type.length, *end = start;

    if (*start == ')')
        return false;
    while (*end == '[')
        end++;
    if (*end == 'L')
        while (*end != ';')
            end++;
    parameters->type = (CfText){start, (uint32_t)(end + 1 - start)};
    return true;
}

CfText cf_return_type(CfText descriptor);
uint32_t cf_parameter_count(CfText descriptor);
/* Without the receiver. */
uint32_t cf_parameter_slots(CfText descriptor);

/* Appends a field descriptor, or V, as Java source spells it: `java.lang.String[]`. */
void cf_append_type(GString *out, CfText type);
