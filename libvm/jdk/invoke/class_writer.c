/* Writing and defining the small classes behind the shortcuts. */
#include "jdk/invoke/shortcuts.h"
#include "runtime/loaders.h"
#include "runtime/options.h"
#include "runtime/unloading.h"

VmClassWriter vm_begin_class(uint16_t version, const char *name)
{
    CfBuilder *builder = cf_builder_new(version, name, "java/lang/Object");

    builder->access = CF_ACC_SUPER | CF_ACC_FINAL | CF_ACC_SYNTHETIC;
    return (VmClassWriter){name, builder, NULL};
}

void vm_class_writer_clear(VmClassWriter *writer)
{
    cf_builder_free(writer->builder);
}

void vm_begin_method(VmClassWriter *writer, uint16_t access, const char *name,
                     const char *descriptor, uint32_t max_stack, uint32_t extra_locals)
{
    CfBuilder *builder = writer->builder;
    uint32_t arguments = !(access & CF_ACC_STATIC) + cf_parameter_slots(cf_text(descriptor));

    writer->code = cf_builder_code(
        builder, cf_builder_add_member(builder, builder->methods, access, name, descriptor));
    writer->code->max_stack = (uint16_t)max_stack;
    writer->code->max_locals = (uint16_t)(arguments + extra_locals);
}

void vm_write_typed(const VmClassWriter *writer, CfOpcode opcode, char type, uint32_t local)
{
    static const char variants[] = "IJFDLV";
    const char *variant = strchr(variants, type == '[' ? 'L' : type);

    cf_emit(writer->code, opcode + (variant ? variant - variants : 0), local);
}

void vm_write_string(const VmClassWriter *writer, const char *text)
{
    cf_emit(writer->code, CF_OP_LDC, cf_builder_named(writer->builder, CF_TAG_STRING, text));
}

void vm_write_class_use(const VmClassWriter *writer, CfOpcode opcode, const char *name)
{
    cf_emit(writer->code, opcode, cf_builder_named(writer->builder, CF_TAG_CLASS, name));
}

void vm_write_member_use(const VmClassWriter *writer, CfOpcode opcode, const char *owner,
                         const char *name, const char *descriptor)
{
    bool is_interface = opcode == CF_OP_INVOKEINTERFACE;
    CfTag tag = descriptor[0] != '(' ? CF_TAG_FIELDREF
                : is_interface       ? CF_TAG_INTERFACE_METHODREF
                                     : CF_TAG_METHODREF;
    int64_t operand = cf_builder_ref(writer->builder, tag, owner, name, descriptor);

    if (is_interface)
        operand = operand << 16 | (cf_parameter_slots(cf_text(descriptor)) + 1) << 8;
    cf_emit(writer->code, opcode, operand);
}

VmClass *vm_end_class(const VmClassWriter *writer, const VmSite *site, VmClass *host)
{
    VmThread *thread = site->thread;
    g_autoptr(GBytes) bytes = cf_builder_write(writer->builder, NULL);

    if (!bytes || !vm_make_room_for_class(thread, g_bytes_get_size(bytes)))
        return NULL;
    const VmDefinition definition = {
        .loader = host ? host->loader : vm_boot_loader,
        .bytes = g_bytes_get_data(bytes, NULL),
        .size = g_bytes_get_size(bytes),
        .is_trusted = true,
        .source = site->from->lk.name->text,
        .protection_domain =
            host ? vm_root(thread, vm_load_ref(vm_mirror(host), vm_offsets.class_domain)) : NULL,
        .is_hidden = true,
        .is_weak = !host && site->from->is_mortal,
        .nest_host = host ? vm_nest_host(thread, host) : NULL,
    };
    VmClass *cls = vm_failed(thread) ? NULL : vm_define_class(thread, &definition);
    if (cls)
        cls->is_preverified = !vm_options.verifies_local;
    return cls;
}

bool vm_link_to_class(const VmClassWriter *writer, const VmSite *site, VmClass *host,
                      VmInvoker *invoker)
{
    VmClass *cls = vm_end_class(writer, site, host);

    if (!cls || !vm_initialize(site->thread, cls))
        return false;
    invoker->method = vm_method(cls->lk.methods[cls->lk.method_count - 1]);
    return true;
}
