/* What an object holds, and how it is named. The text that these append is still to be escaped. */
#pragma once
#include "heap.h"

/* A field, an element, or a link that the VM keeps. */
typedef struct {
    const char *name; /* NULL for an element */
    uint32_t index;
    ValueType type;
    uint64_t bits;
    Node target; /* NO_NODE for null, for a number, and for an object that the dump lacks */
    bool weak;
} Slot;

/* for (Slots slots = slots_of(heap, node); slots_next(&slots);) use(&slots.slot); */
typedef struct {
    Slot slot;
    const Heap *heap;
    Node node;
    uint32_t next, next_edge;
} Slots;

Slots slots_of(const Heap *heap, Node node);
bool slots_next(Slots *slots);

/* Whether it is the VM's own link, such as <class> or <loader>. */
static inline bool slot_is_link(const Slot *slot)
{
    return slot->name && *slot->name == '<';
}

/* Sets `slot` to the first that keeps `target` alive. False when none does. */
bool slot_between(const Heap *heap, Node source, Node target, Slot *slot);

/* `next` or `[3]`. */
void slot_add_name(GString *out, const Slot *slot);
/* As Java prints it; a reference is its id. */
void slot_add_value(GString *out, const Slot *slot);

static inline bool object_has_references(const Heap *heap, Node node)
{
    return heap->first_edge[node + 1] > heap->first_edge[node];
}

uint64_t object_id(const Heap *heap, Node node);

/* `java.util.HashMap`, `byte[16]` or `class Main`. */
void object_add_type(GString *out, const Heap *heap, Node node);

/* The text of a String or the name of a thread, cut after `limit` characters with "...". It is in
 * modified UTF-8. False, with nothing appended, for any other object. */
bool object_add_text(GString *out, const Heap *heap, Node node, uint32_t limit);
bool object_is_string(const Heap *heap, Node node);

/* The type, the id and any text. */
void object_describe(GString *out, const Heap *heap, Node node);

/* Why a root is one: `local in Main.run, thread "main"`. */
void root_describe(GString *out, const Heap *heap, const Root *root);
void object_describe_root(GString *out, const Heap *heap, Node node);

/* Whether it is a local variable in a method that is not the JDK's. */
bool root_is_program_local(const Heap *heap, const Root *root);

/* The Nodes that `name` stands for: the object with an id such as 0x7ff0, or the instances of a
 * class and, with `with_classes`, the class itself. An unknown name fails. */
GArray *objects_named(const Heap *heap, const char *name, bool with_classes, GError **error);
