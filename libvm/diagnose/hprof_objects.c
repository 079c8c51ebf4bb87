#include "diagnose/census.h"
#include "diagnose/hprof.h"
#include "jdk/known.h"
#include "runtime/arenas.h"

enum { ARRAY_CHUNK = 1 << 12, LARGEST_ARRAY_BYTES = UINT32_MAX - 32 };

typedef struct {
    uint32_t offset;
    char type;
} Slot;

/* An instance's fields in the order of a dump: those of its class, then of each superclass. */
typedef struct {
    uint32_t dumped_size, count;
    Slot slots[];
} Plan;

/* A static field of a class, or a reference that is shown as one. */
typedef struct {
    const LkSymbol *name;
    char type;
    const VmObject *holder; /* with NULL, `offset` is itself the id */
    uintptr_t offset;
} Static;

typedef struct {
    Hprof *out;
    GHashTable *plans; /* of every class that has a record */
    const VmClass *last_class;
    const Plan *last_plan;
    uint32_t cut_arrays;
} Writer;

static uint8_t type_code(char type)
{
    static const char types[] = "  L ZCFDBSIJ";

    return (uint8_t)(strchr(types, type == '[' ? 'L' : type) - types);
}

static uint32_t dumped_size(char type)
{
    return type == 'L' || type == '[' ? HPROF_ID_SIZE : lk_type_size(type);
}

VM_INLINE void write_value(Hprof *out, const VmObject *holder, size_t offset, char type)
{
    switch (type) {
    case 'L':
    case '[':
        return hprof_id(out, vm_decode(*vm_slot(holder, offset)));
    case 'J':
    case 'D':
        return hprof_u8(out, VM_FIELD(uint64_t, holder, offset));
    case 'I':
    case 'F':
        return hprof_u4(out, VM_FIELD(uint32_t, holder, offset));
    case 'C':
    case 'S':
        return hprof_u2(out, VM_FIELD(uint16_t, holder, offset));
    default:
        return hprof_u1(out, VM_FIELD(uint8_t, holder, offset));
    }
}

static bool is_static(const LkField *field)
{
    return field->access & CF_ACC_STATIC;
}

static Plan *new_plan(const VmClass *cls)
{
    Plan *plan = g_malloc0(sizeof(Plan) + cls->lk.instance_size * sizeof(Slot));

    for (const LkClass *part = &cls->lk; part; part = part->super) {
        for (uint32_t i = 0; i < part->field_count; i++) {
            const LkField *field = part->fields[i];
            if (is_static(field))
                continue;
            plan->slots[plan->count++] = (Slot){field->offset, field->descriptor->text[0]};
            plan->dumped_size += dumped_size(field->descriptor->text[0]);
        }
    }
    return plan;
}

/* Classes. The format has no place for the fields of a Class object, so those that hold something
 * become statics with names like <reflectionData>. */

static void add_mirror_fields(GArray *statics, const VmObject *mirror)
{
    const LkClass *class_class = &vm_known[VM_CLASS]->lk;

    for (uint32_t i = 0; i < class_class->field_count; i++) {
        const LkField *field = class_class->fields[i];
        uint32_t offset = field->offset;
        if (is_static(field) || !strchr("L[", field->descriptor->text[0]) ||
            !*vm_slot(mirror, offset) || offset == vm_offsets.class_loader ||
            offset == vm_offsets.class_signers || offset == vm_offsets.class_domain)
            continue;
        g_autofree char *name = g_strconcat("<", field->name->text, ">", NULL);
        g_array_append_val(statics, ((Static){vm_symbol_of(name), 'L', mirror, offset}));
    }
}

static GArray *statics_of(const VmClass *cls)
{
    GArray *statics = g_array_new(false, false, sizeof(Static));

    for (uint32_t i = 0; i < cls->lk.field_count; i++) {
        const LkField *field = cls->lk.fields[i];
        if (is_static(field))
            g_array_append_val(statics, ((Static){field->name, field->descriptor->text[0],
                                                  vm_mirror(cls), field->offset}));
    }
    if (cls->is_mortal)
        g_array_append_val(statics, ((Static){vm_symbol_of("<resolved_references>"), 'L', NULL,
                                              (uintptr_t)cls->arena}));
    add_mirror_fields(statics, vm_mirror(cls));
    return g_array_set_size(statics, MIN(statics->len, UINT16_MAX));
}

static void write_class_names(VmClass *cls, void *out)
{
    if (vm_is_primitive(cls))
        return;
    g_autoptr(GArray) statics = statics_of(cls);
    for (guint i = 0; i < statics->len; i++)
        hprof_text(out, g_array_index(statics, Static, i).name);
    for (uint32_t i = 0; i < cls->lk.field_count; i++)
        hprof_text(out, cls->lk.fields[i]->name);
    hprof_text(out, cls->lk.name);
    hprof_record(out, HPROF_LOAD_CLASS, 2 * (4 + HPROF_ID_SIZE));
    hprof_u4(out, hprof_class_serial(cls));
    hprof_id(out, vm_mirror(cls));
    hprof_u4(out, HPROF_NO_TRACE);
    hprof_id(out, cls->lk.name);
}

void hprof_write_names(Hprof *out)
{
    hprof_text(out, vm_symbol_of("jvmkit-layout header=8 array-header=16 reference=4 alignment=8"));
    vm_each_class(write_class_names, out);
}

static void write_statics(Hprof *out, const GArray *statics)
{
    hprof_u2(out, (uint16_t)statics->len);
    for (guint i = 0; i < statics->len; i++) {
        const Static *field = &g_array_index(statics, Static, i);
        hprof_id(out, field->name);
        hprof_u1(out, type_code(field->type));
        if (field->holder)
            write_value(out, field->holder, field->offset, field->type);
        else
            hprof_u8(out, field->offset);
    }
}

static void write_declarations(Hprof *out, const VmClass *cls, uint16_t count)
{
    hprof_u2(out, count);
    for (uint32_t i = 0; i < cls->lk.field_count; i++) {
        if (!is_static(cls->lk.fields[i])) {
            hprof_id(out, cls->lk.fields[i]->name);
            hprof_u1(out, type_code(cls->lk.fields[i]->descriptor->text[0]));
        }
    }
}

static void write_class(VmClass *cls, void *context)
{
    Writer *writer = context;
    Hprof *out = writer->out;

    if (vm_is_primitive(cls))
        return;
    const VmObject *mirror = vm_mirror(cls);
    g_autoptr(GArray) statics = statics_of(cls);
    Plan *plan = new_plan(cls);
    uint16_t declared = 0;
    g_hash_table_insert(writer->plans, cls, plan);
    for (uint32_t i = 0; i < cls->lk.field_count; i++)
        declared += !is_static(cls->lk.fields[i]);
    size_t size =
        2 * 4 + 6 * HPROF_ID_SIZE + 3 * 2 + (statics->len + declared) * (HPROF_ID_SIZE + 1);
    for (guint i = 0; i < statics->len; i++)
        size += dumped_size(g_array_index(statics, Static, i).type);

    hprof_item(out, HPROF_CLASS, mirror, size);
    hprof_u4(out, HPROF_NO_TRACE);
    hprof_id(out, cls->lk.super ? vm_mirror(vm_super(cls)) : NULL);
    write_value(out, mirror, vm_offsets.class_loader, 'L');
    write_value(out, mirror, vm_offsets.class_signers, 'L');
    write_value(out, mirror, vm_offsets.class_domain, 'L');
    hprof_id(out, NULL); /* two are reserved */
    hprof_id(out, NULL);
    hprof_u4(out, plan->dumped_size);
    hprof_u2(out, 0); /* constants */
    write_statics(out, statics);
    write_declarations(out, cls, declared);
}

/* Objects. */

static void start_object_array(Hprof *out, const void *id, const VmClass *cls, uint32_t length)
{
    hprof_item(out, HPROF_OBJECT_ARRAY, id, 2 * 4 + (1 + (size_t)length) * HPROF_ID_SIZE);
    hprof_u4(out, HPROF_NO_TRACE);
    hprof_u4(out, length);
    hprof_id(out, vm_mirror(cls));
}

/* What unloadable classes keep alive together is shown as an Object[] that each refers to. */
static void write_arena(Hprof *out, const VmArena *arena)
{
    uint32_t length = 0;

    for (const VmRootChunk *chunk = arena->roots; chunk; chunk = chunk->next)
        length += chunk->count;
    start_object_array(out, arena, vm_known[VM_OBJECT]->array_class, length);
    for (const VmRootChunk *chunk = arena->roots; chunk; chunk = chunk->next)
        for (uint32_t i = 0; i < chunk->count; i++)
            hprof_id(out, vm_decode(chunk->slots[i]));
}

static void write_array(Writer *writer, const VmObject *array, const VmClass *cls)
{
    Hprof *out = writer->out;
    char type = cls->element_type;
    uint32_t size = dumped_size(type), length = (uint32_t)vm_array_length(array);

    if ((size_t)length * size > LARGEST_ARRAY_BYTES) {
        length = LARGEST_ARRAY_BYTES / size;
        writer->cut_arrays++;
    }
    if (cls->shape == VM_SHAPE_OBJECT_ARRAY) {
        start_object_array(out, array, cls, length);
    } else {
        hprof_item(out, HPROF_PRIMITIVE_ARRAY, array, 2 * 4 + 1 + (size_t)length * size);
        hprof_u4(out, HPROF_NO_TRACE);
        hprof_u4(out, length);
        hprof_u1(out, type_code(type));
    }
    for (size_t i = 0; size == 1 && i < length; i += ARRAY_CHUNK) {
        size_t count = MIN(length - i, ARRAY_CHUNK);
        memcpy(hprof_claim(out, count), VM_ELEMENTS(char, array) + i, count);
    }
    for (size_t i = 0; size > 1 && i < length; i++)
        write_value(out, array, VM_ARRAY_DATA_OFFSET + (i << cls->element_shift), type);
}

static void write_instance(Writer *writer, const VmObject *object, const VmClass *cls)
{
    Hprof *out = writer->out;

    if (cls != writer->last_class) {
        writer->last_class = cls;
        writer->last_plan = g_hash_table_lookup(writer->plans, cls);
    }
    const Plan *plan = writer->last_plan;
    hprof_item(out, HPROF_INSTANCE, object, 2 * 4 + HPROF_ID_SIZE + plan->dumped_size);
    hprof_u4(out, HPROF_NO_TRACE);
    hprof_id(out, vm_mirror(cls));
    hprof_u4(out, plan->dumped_size);
    for (uint32_t i = 0; i < plan->count; i++)
        write_value(out, object, plan->slots[i].offset, plan->slots[i].type);
}

/* The Class of a primitive type, or of an unfinished definition, is a plain instance. */
static void write_object(VmObject *object, void *context)
{
    Writer *writer = context;
    const VmClass *cls = vm_class_of(object);

    if (writer->out->failure)
        return;
    if (vm_is_array(cls))
        write_array(writer, object, cls);
    else if (cls->shape != VM_SHAPE_MIRROR ||
             !g_hash_table_contains(writer->plans, vm_mirror_class(object)))
        write_instance(writer, object, cls);
}

uint32_t hprof_write_objects(Hprof *out)
{
    /* Taking it also passes every slot through the collector's load barrier. */
    g_autoptr(VmCensus) census = vm_census_take();
    g_autoptr(GHashTable) plans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Writer writer = {out, .plans = plans};

    vm_each_class(write_class, &writer);
    for (const VmArena *arena = vm_arenas; arena; arena = arena->next)
        if (arena->is_mortal && arena->classes)
            write_arena(out, arena);
    vm_census_each(census, write_object, &writer);
    return writer.cut_arrays;
}
