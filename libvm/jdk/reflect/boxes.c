/* Boxing, unboxing and widening. */
#include "jdk/objects.h"
#include "jdk/reflection.h"
#include "runtime/exceptions.h"
#include <jvmkit/descriptor.h>

typedef struct {
    char type;
    VmKnownClass id;
    const uint32_t *offset;
    const char *wider; /* the types that it widens to */
} Box;

/* The commonest come first. */
static const Box boxes[] = {
    {'I', VM_INTEGER, &vm_offsets.integer_value, "JFD"},
    {'J', VM_LONG, &vm_offsets.long_value, "FD"},
    {'Z', VM_BOOLEAN, &vm_offsets.boolean_value, ""},
    {'D', VM_DOUBLE, &vm_offsets.double_value, ""},
    {'C', VM_CHARACTER, &vm_offsets.character_value, "IJFD"},
    {'F', VM_FLOAT, &vm_offsets.float_value, "D"},
    {'B', VM_BYTE, &vm_offsets.byte_value, "SIJFD"},
    {'S', VM_SHORT, &vm_offsets.short_value, "IJFD"},
};

static const Box *find_box(char type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(boxes); i++)
        if (boxes[i].type == type)
            return &boxes[i];
    return NULL;
}

const char *vm_box_name(char type)
{
    return vm_known_name(find_box(type)->id);
}

VmClass *vm_box_class(VmThread *thread, char type)
{
    const Box *box = find_box(type);

    return box ? vm_known_class(thread, box->id) : NULL;
}

char vm_boxed_type(const VmClass *cls)
{
    for (const Box *box = boxes; box < boxes + G_N_ELEMENTS(boxes); box++)
        if (cls == vm_known[box->id])
            return box->type;
    return 'V';
}

bool vm_widens_to(char from, char to)
{
    const Box *box = find_box(from);

    return box && (from == to || strchr(box->wider, to));
}

VmObject *vm_box(VmThread *thread, char type, VmValue value)
{
    if (cf_type_is_reference(type))
        return vm_decode(value.ref);
    VmClass *cls = vm_box_class(thread, type);
    VmObject *object = cls ? vm_new(thread, cls) : NULL;

    if (object)
        vm_store(object, *find_box(type)->offset, type, value, false);
    return object;
}

char vm_unbox(const VmObject *object, VmValue *value)
{
    char type = vm_boxed_type(vm_class_of(object));

    if (type != 'V')
        *value = vm_load(object, *find_box(type)->offset, type);
    return type;
}

bool vm_widen_primitive(VmThread *thread, char from, char to, VmValue *value)
{
    if (from == to)
        return true;
    if (!vm_widens_to(from, to)) {
        vm_throw(thread, VM_ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
        return false;
    }
    int64_t whole = from == 'J' ? value->j : value->i;
    if (to == 'J')
        *value = vm_long(whole);
    else if (to == 'F')
        *value = vm_float((float)whole);
    else if (to == 'D')
        *value = vm_double(from == 'F' ? value->f : (double)whole);
    return true;
}
