/* Fields are placed from the largest to the smallest, so only the superclass can leave a gap. */
#include <jvmkit/descriptor.h>
#include <jvmkit/link.h>

uint32_t lk_type_size(char type)
{
    switch (type) {
    case 'J':
    case 'D':
        return 8;
    case 'I':
    case 'F':
        return 4;
    case 'C':
    case 'S':
        return 2;
    case 'B':
    case 'Z':
        return 1;
    default:
        return LK_REFERENCE_SIZE;
    }
}

static uint32_t align(uint32_t offset, uint32_t alignment)
{
    return (offset + alignment - 1) & ~(alignment - 1);
}

static bool is_static(const LkField *field)
{
    return field->access & CF_ACC_STATIC;
}

static bool is_reference(const LkField *field)
{
    return cf_type_is_reference(field->descriptor->text[0]);
}

/* Places unplaced fields of one size from `offset`, while they end by `limit`. */
static uint32_t place(LkClass *cls, bool statics, uint32_t size, uint32_t offset, uint32_t limit)
{
    for (uint32_t i = 0; i < cls->field_count; i++) {
        LkField *field = cls->fields[i];
        if (field->offset || is_static(field) != statics ||
            lk_type_size(field->descriptor->text[0]) != size || align(offset, size) + size > limit)
            continue;
        field->offset = align(offset, size);
        offset = field->offset + size;
    }
    return offset;
}

static uint32_t place_all(LkClass *cls, bool statics, uint32_t offset)
{
    uint32_t gap_end = align(offset, LK_OBJECT_ALIGNMENT);

    for (uint32_t size = 1; size < 8 && offset < gap_end; size *= 2)
        offset = place(cls, statics, size, offset, offset % 4 ? align(offset, 4) : offset);
    offset = place(cls, statics, 4, offset, gap_end);
    for (uint32_t size = 8; size; size /= 2)
        offset = place(cls, statics, size, offset, UINT32_MAX);
    return offset;
}

static void list_references(CfArena *arena, LkClass *cls)
{
    uint32_t inherited = cls->super ? cls->super->reference_count : 0, count = inherited;

    for (uint32_t i = 0; i < cls->field_count; i++)
        count += !is_static(cls->fields[i]) && is_reference(cls->fields[i]);
    cls->reference_offsets = cf_arena_array(arena, uint32_t, count);
    for (; cls->reference_count < inherited; cls->reference_count++)
        cls->reference_offsets[cls->reference_count] =
            cls->super->reference_offsets[cls->reference_count];
    for (uint32_t i = 0; i < cls->field_count; i++)
        if (!is_static(cls->fields[i]) && is_reference(cls->fields[i]))
            cls->reference_offsets[cls->reference_count++] = cls->fields[i]->offset;
}

void lk_lay_out(CfArena *arena, LkClass *cls)
{
    cls->fields_end = place_all(cls, false, cls->super ? cls->super->fields_end : LK_HEADER_SIZE);
    cls->instance_size = align(cls->fields_end, LK_OBJECT_ALIGNMENT);
    list_references(arena, cls);
}

void lk_lay_out_statics(LkClass *cls, uint32_t start)
{
    uint32_t offset = start;

    for (uint32_t i = 0; i < cls->field_count; i++) {
        if (is_static(cls->fields[i]) && is_reference(cls->fields[i])) {
            cls->fields[i]->offset = offset;
            offset += LK_REFERENCE_SIZE;
        }
    }
    cls->static_references_offset = start;
    cls->static_reference_count = (offset - start) / LK_REFERENCE_SIZE;
    cls->mirror_size = align(place_all(cls, true, offset), LK_OBJECT_ALIGNMENT);
}
