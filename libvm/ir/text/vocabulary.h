/* The words that the printer and the reader share. docs/ir.md has the grammar. */
#pragma once
#include <jvmkit/ir.h>

/* What stands between an op and its inputs. */
typedef enum { NO_SUBJECT, OF_NUMBER, OF_CLASS, OF_FIELD, OF_METHOD, OF_SERVICE, OF_TALLY } Subject;

Subject ir_subject_of(const IrNode *node);

typedef struct {
    uint8_t op;
    char kind;
    const char *name;
} KindName;

typedef struct {
    uint16_t bit;
    const char *name;
} FlagName;

/* Each ends with a NULL name. A kind that has no row is written as its character. */
extern const KindName ir_kind_names[];
extern const FlagName ir_flag_names[], ir_modifier_names[];
extern const char *const ir_resume_names[IR_THROWN + 1];
extern const char *const ir_tally_names[IR_TALLY_COUNT];

/* The first two only save work, so the text leaves them out. The last is written as "plus 1". */
enum { UNWRITTEN_FLAGS = IR_CLASS_ASKED | IR_COMPLETE | IR_DISPLACED };

#define OBJECT_NAME "java/lang/Object"

/* The descriptor of "int" and its kin, "void" among them; 0 for any other name. */
char ir_primitive_named(const char *name);

/* The flags that go without saying. */
static inline uint16_t implied_flags(const IrNode *node)
{
    bool allocates = node->op == IR_NEW || node->op == IR_NEW_ARRAY || node->op == IR_BOX;

    return allocates ? IR_NON_NULL | IR_EXACT : 0;
}

static inline char kind_of_field(const LkField *field)
{
    return field->descriptor->text[0] == '[' ? 'L' : field->descriptor->text[0];
}

static inline bool has_cause(const IrNode *node)
{
    return node->op == IR_GUARD || node->op == IR_DEOPTIMIZE;
}

static inline bool has_counters(const IrNode *node)
{
    return node->op == IR_COUNT || node->op == IR_NOTE_CLASS;
}

/* The value of a floating constant. */
typedef union {
    int64_t bits;
    float f;
    double d;
} Floating;

static inline int64_t usual_nan(bool is_float)
{
    return is_float ? 0x7fc00000 : 0x7ff8000000000000;
}
