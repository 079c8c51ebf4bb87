/* The syntax of names and descriptors, which depends on the class file's version. */
#pragma once
#include <jvmkit/descriptor.h>

typedef enum {
    CF_NAMES_UNQUALIFIED, /* JVMS 4.2.2 */
    CF_NAMES_IDENTIFIERS, /* before version 49, names are Java identifiers */
} CfNameRules;

bool cf_legal_class_name(CfText name, CfNameRules rules);
bool cf_legal_field_name(CfText name, CfNameRules rules);
bool cf_legal_method_name(CfText name, CfNameRules rules);
bool cf_legal_field_descriptor(CfText descriptor, CfNameRules rules);
bool cf_legal_method_descriptor(CfText descriptor, CfNameRules rules);
