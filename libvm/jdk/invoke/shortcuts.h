/* The VM links the call sites that javac writes for lambdas, concatenation and records by itself.
 * The library's bootstrap methods would first have to start all of java.lang.invoke.
 *
 * A shortcut takes only a site that the library is certain to accept, and writes a hidden class
 * that does the same. It gives false with nothing pending for any other, and the library then links
 * that site or reports what is wrong with it. */
#pragma once
#include "jdk/handles.h"
#include "runtime/calls.h"
#include <jvmkit/builder.h>
#include <jvmkit/descriptor.h>

/* `invoker->appendix` is a handle already. */
bool vm_link_by_shortcut(VmThread *thread, VmClass *from, uint16_t index, VmInvoker *invoker);

/* Once the library's own factory is initialised, both number their lambda classes by its counter.
 */
void vm_share_lambda_counter(void);

/* What the shortcuts share. */

/* A method descriptor with its classes resolved. */
typedef struct {
    CfText descriptor;
    VmClass *result, *parameters[VM_MAX_ARGUMENT_SLOTS];
    uint32_t count;
} VmSignature;

/* linkage.c. Both check that `from` has access, as for a MethodType. The second gives false
 * with nothing pending for more parameters than a method can have. */
VmClass *vm_resolve_type(VmThread *thread, VmClass *from, CfText descriptor);
bool vm_resolve_signature(VmThread *thread, VmClass *from, CfText descriptor,
                          VmSignature *signature);

typedef struct {
    VmThread *thread;
    VmClass *from;
    const CfBootstrap *bootstrap;
    const LkSymbol *name;
    VmSignature type;
} VmSite;

/* The pool entry of bootstrap argument `n`; 0 when there is none, or it has another tag. */
uint16_t vm_site_argument(const VmSite *site, uint32_t n, CfTag tag);

bool vm_link_lambda(const VmSite *site, VmInvoker *invoker);
bool vm_link_flagged_lambda(const VmSite *site, VmInvoker *invoker);
bool vm_link_concatenation(const VmSite *site, VmInvoker *invoker);
bool vm_link_record_method(const VmSite *site, VmInvoker *invoker);

/* class_writer.c */

#define VM_OBJECT_TYPE "Ljava/lang/Object;"
#define VM_STRING_TYPE "Ljava/lang/String;"

typedef struct {
    const char *name;
    CfBuilder *builder;
    CfCodeDraft *code; /* of the newest method */
} VmClassWriter;

/* A final, synthetic class. It borrows `name`. */
VmClassWriter vm_begin_class(uint16_t version, const char *name);
void vm_class_writer_clear(VmClassWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VmClassWriter, vm_class_writer_clear)

/* The method has locals for its parameters and `extra_locals` more. */
void vm_begin_method(VmClassWriter *writer, uint16_t access, const char *name,
                     const char *descriptor, uint32_t max_stack, uint32_t extra_locals);

/* `opcode` is iload, istore or ireturn, and is turned into the one for `type`. */
void vm_write_typed(const VmClassWriter *writer, CfOpcode opcode, char type, uint32_t local);
void vm_write_string(const VmClassWriter *writer, const char *text);
/* For an instruction whose operand is a class. */
void vm_write_class_use(const VmClassWriter *writer, CfOpcode opcode, const char *name);
/* A field access or a call. `owner` is an interface only for invokeinterface. */
void vm_write_member_use(const VmClassWriter *writer, CfOpcode opcode, const char *owner,
                         const char *name, const char *descriptor);

/* Defines the class, uninitialised: as a hidden nestmate of `host` or, if that is NULL, as a hidden
 * class of the boot loader that lasts as long as the site. NULL with nothing pending when it has
 * outgrown the class file format. */
VmClass *vm_end_class(const VmClassWriter *writer, const VmSite *site, VmClass *host);
/* The same, and then initialises it and links the site to its last method. */
bool vm_link_to_class(const VmClassWriter *writer, const VmSite *site, VmClass *host,
                      VmInvoker *invoker);
