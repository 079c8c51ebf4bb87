#include "uses.h"
#include <jvmkit/walk.h>

typedef struct {
    const CfClass *cls;
    Uses *uses;
} Finder;

static void note_field(void *context, const CfScope *scope, const CfField *field)
{
    Finder *finder = context;
    bool is_instruction = field->kind == CF_FIELD_INSTRUCTION;

    if (field->kind == CF_FIELD_BYTES && field->size >= 2 && g_str_equal(field->name, "info"))
        finder->uses->unknown = scope->title;
    if ((field->kind != CF_FIELD_INDEX && !is_instruction) || !cf_tag(finder->cls, field->value))
        return;
    Use use = {(uint16_t)field->value, cf_scope_is_constant(scope) ? (uint16_t)scope->index : 0,
               is_instruction ? (int32_t)field->instruction->bci : -1, field->offset,
               .role = is_instruction ? cf_op_info[finder->cls->bytes[field->offset]].mnemonic
                                      : field->name};
    if (scope && !scope->title.bytes && g_str_equal(scope->name, "interfaces"))
        use.role = "interface";
    for (; scope && !use.member.bytes; scope = scope->parent) {
        if (scope->descriptor.bytes) {
            use.member = scope->title;
            use.descriptor = scope->descriptor;
        } else if (!use.attribute.bytes) {
            use.attribute = scope->title;
        }
    }
    g_array_append_val(finder->uses->all, use);
}

static int compare_uses(const void *left, const void *right)
{
    const Use *a = left, *b = right;

    return a->index != b->index ? a->index - b->index
                                : (a->offset > b->offset) - (a->offset < b->offset);
}

void uses_spread(const Uses *uses, bool *marked)
{
    /* The longest chain that is not damage is MethodHandle, member, NameAndType, Utf8. */
    enum { LONGEST_CHAIN = 4 };

    for (int round = 0; round < LONGEST_CHAIN; round++)
        for (uint32_t i = 0; i < uses->all->len; i++)
            marked[use_at(uses, i)->index] |= marked[use_at(uses, i)->holder];
}

Uses uses_find(CfArena *arena, const CfClass *cls)
{
    Uses uses = {g_array_new(false, false, sizeof(Use)),
                 cf_arena_array(arena, uint32_t, cls->pool_count + 1),
                 .reached = cf_arena_array(arena, bool, cls->pool_count)};

    cf_class_walk(cls, &(CfVisitor){.field = note_field}, &(Finder){cls, &uses}, NULL);
    g_array_sort(uses.all, compare_uses);
    for (uint32_t index = 0, position = 0; index <= cls->pool_count; index++) {
        while (position < uses.all->len && use_at(&uses, position)->index < index)
            position++;
        uses.first[index] = position;
    }
    uses.reached[0] = true;
    uses_spread(&uses, uses.reached);
    return uses;
}

void uses_clear(Uses *uses)
{
    g_clear_pointer(&uses->all, g_array_unref);
}
