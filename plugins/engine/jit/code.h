/* Compiled code, and what is kept of it for stack walks, collections and deoptimisation.
 *
 * A frame lies on the C stack, has a fixed size, and saves no register for its caller. The runtime
 * knows it by the slot that holds the address to which its callee returns. */
#pragma once
#include <jvmkit/compiler.h>
#include <jvmkit/ir.h>

typedef enum {
    CODE_IN_USE,
    CODE_RETIRED, /* no call enters it any more, but its frames may go on */
    CODE_INVALID, /* its frames deoptimise when control comes back to them */
} CodeState;

/* A place where compiled code may be stopped or left. */
typedef struct {
    uint32_t offset; /* of the return address */
    uint32_t record; /* in Compiled.records */
} Site;

/* A root that the code holds in the arena of a class. */
typedef struct {
    const VmClass *anchor;
    VmHandle slot;
} HeldRoot;

typedef struct Compiled Compiled;
struct Compiled {
    VmMethod *method;
    int32_t entry_bci;
    uint8_t level;
    uint8_t state; /* a CodeState */
    uint32_t number, traps;
    const uint8_t *start;
    uint32_t size, instructions_size, hot_size; /* the last leaves out the slow paths */
    uint32_t frame_size;                        /* without its return address */

    Site *sites; /* by offset */
    uint8_t *records;
    VmMethod **methods;  /* whose work it does, its own first */
    VmMethod **assumed;  /* to have no overrider */
    int32_t *call_sites; /* the identity hashes of those whose targets it has folded */
    VmClass **classes;   /* those that could be unloaded, up to a NULL; or NULL */
    HeldRoot *roots;
    uint32_t site_count, method_count, assumed_count, call_site_count, root_count;

    Compiled *next;       /* of all */
    Compiled *next_entry; /* of the method's entries at loops */
    bool is_on_stack;     /* during a sweep */
};

/* code_cache.c. Its pages are executable at one address and writable at another. */

/* Code starts this far into a cache line. */
enum { CODE_HEADER_SIZE = VM_INTERPRETER_ENTRY - VM_CODE_START };

bool code_cache_open(size_t size, GError **error);
/* NULL when there is no room. */
const uint8_t *code_cache_take(Compiled *owner, size_t size);
void code_cache_give_back(const uint8_t *start, size_t size);
/* Where to write what will be read at `address`. */
uint8_t *code_cache_writable(const uint8_t *address);
bool code_cache_has(uintptr_t address);
/* NULL for a stub. */
Compiled *code_at_address(uintptr_t address);
size_t code_cache_used(void);

/* sites.c */

typedef enum {
    SITE_GUARD, /* it is only ever left from */
    SITE_CALL,
    SITE_HANDLED,  /* a call with a handler */
    SITE_UNCAUGHT, /* a call whose handler is the interpreter's to find */
    SITE_PAUSE,    /* a slow path, which has saved the registers and can be run again */
    SITE_LOCK,     /* the same, but it has taken a lock by the time it returns */
} SiteKind;

/* The registers and then the slots of a frame. */
typedef uint32_t Location;
enum { FIRST_SLOT = 32 };

/* As a stub saves them, just below the slot of its return address. */
typedef struct {
    uint64_t values[FIRST_SLOT];
} Registers;

/* The frame's first word is kept for its true return address, once the one in the slot is patched.
 */
static inline uint64_t *location_in(uintptr_t *return_slot, Location location)
{
    return location < FIRST_SLOT ? &((Registers *)return_slot - 1)->values[location]
                                 : (uint64_t *)return_slot + 2 + (location - FIRST_SLOT);
}

typedef struct SiteWriter SiteWriter;

/* What code needs of the compilation that it is made in. */
typedef struct {
    VmHandle (*root_of)(void *context, const IrObject *object);
    uint32_t (*index_of)(void *context, const LkMethod *method); /* in Compiled.methods */
    void *context;
} CodeHost;

typedef Location (*Locator)(void *generator, const IrNode *value);

SiteWriter *site_writer_new(IrGraph *graph, CodeHost host, Locator locate, void *generator);
/* Gives up the records. */
uint8_t *site_writer_finish(SiteWriter *writer);

typedef struct {
    Location location;
    enum {
        HOLDS_REFERENCE,
        HOLDS_ADDRESS,
        HOLDS_OWN_OBJECT, /* which may lie on the stack; each is listed as this once */
    } kind;
} LiveRoot;

/* Returns the record, which for an equal guard may be an earlier one. `node` has the state. */
uint32_t site_write(SiteWriter *writer, SiteKind kind, const IrNode *node, const LiveRoot *roots,
                    uint32_t root_count);
void site_set_handler(SiteWriter *writer, uint32_t record, uint32_t offset);

typedef struct {
    SiteKind kind;
    uint32_t handler; /* an offset in the code */
    IrReason reason;  /* of a guard */
    uint32_t cause_bci;
    const uint8_t *frame; /* the innermost */
    const uint8_t *rest;  /* the roots, and then the virtual objects */
} SiteInfo;

/* False when the address is no site. */
bool site_find(const Compiled *code, uintptr_t address, SiteInfo *info);
void site_visit_roots(const SiteInfo *info, uintptr_t *return_slot, VmVisitor *visitor);

typedef struct {
    VmMethod *method;
    uint32_t bci, depth, count;
    IrResume resume;
    const uint8_t *outer; /* NULL for the code's own method */
    const uint8_t *values;
} FrameInfo;

FrameInfo frame_read(const Compiled *code, const uint8_t *frame);

typedef struct {
    enum { VALUE_DEAD, VALUE_NUMBER, VALUE_REFERENCE, VALUE_VIRTUAL } kind;
    VmValue value; /* for a virtual object, its number at the site */
} FrameValue;

/* Reads the values of a frame or of a virtual object. */
typedef struct {
    const uint8_t *at;
    uintptr_t *return_slot;
    uint32_t dead; /* that are still to come */
} ValueReader;

FrameValue value_read(ValueReader *reader);

typedef struct {
    VmClass *cls;
    uint32_t locks, count;
    char kind; /* as in an IR_VIRTUAL */
} VirtualInfo;

/* Leaves the reader at the first of the site's virtual objects. */
void virtuals_begin(const SiteInfo *info, ValueReader *reader);
/* False after the last. Its `count` values follow. */
bool virtual_read(ValueReader *reader, VirtualInfo *info);
