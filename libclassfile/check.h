/* Format checks (JVMS 4.8) of a class whose structure has been read. Where the specification and
 * HotSpot 17 differ, the verdict is HotSpot's, since that is what compilers were tested against. */
#pragma once
#include "attribute.h"
#include "names.h"

typedef struct {
    const CfClass *cls;
    const CfParseOptions *options;
    CfNameRules rules;
    bool is_module;
    GError **error;
} CfChecker;

/* Each check gives false after setting the checker's error. */

G_GNUC_PRINTF(2, 3) bool cf_reject(CfChecker *checker, const char *format, ...);
bool cf_reject_index(CfChecker *checker, uint16_t index, CfTag tag, const char *role);

/* That pool entry `index`, which serves as `role`, has `tag`. */
static inline bool cf_check_index(CfChecker *checker, uint16_t index, CfTag tag, const char *role)
{
    return G_LIKELY(cf_tag(checker->cls, index) == tag) ||
           cf_reject_index(checker, index, tag, role);
}

/* That `index` is a Class, and no array. */
bool cf_check_plain_class(CfChecker *checker, uint16_t index, const char *role);

/* That two indices are the name and descriptor of a field, or of a method. */
bool cf_check_field_type(CfChecker *checker, uint16_t name_index, uint16_t descriptor_index);
bool cf_check_method_type(CfChecker *checker, uint16_t name_index, uint16_t descriptor_index);

bool cf_check_class_flags(CfChecker *checker, uint16_t access);
bool cf_check_pool(CfChecker *checker);
bool cf_check_members(CfChecker *checker);

/* `member` owns the attributes; it is NULL for the class's. */
bool cf_check_attributes(CfChecker *checker, CfAttributes attributes, const CfMember *member);
bool cf_check_code_attributes(CfChecker *checker, const CfMember *method);
