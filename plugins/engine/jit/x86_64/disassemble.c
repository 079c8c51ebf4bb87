/* Listings, by Zydis. It is loaded only when one is asked for, as it would slow every start. */
#include "../machine.h"
#include <Zydis/Zydis.h>
#include <gmodule.h>

#define LIBRARY "libZydis.so.4.0"

static void append_site(const Compiled *code, uintptr_t address, GString *out)
{
    SiteInfo site;

    if (!site_find(code, address, &site))
        return;
    g_string_append_printf(out, "  ; %s",
                           site.kind == SITE_GUARD ? ir_reason_names[site.reason] : "safepoint");
    for (const uint8_t *at = site.frame; at;) {
        FrameInfo frame = frame_read(code, at);
        g_string_append_printf(out, " %s %s@%u", at == site.frame ? "in" : "<",
                               frame.method->lk.name->text, frame.bci);
        at = frame.outer;
    }
}

void machine_disassemble(const Compiled *code, GString *out)
{
    g_autoptr(GError) error = NULL;
    GModule *library = g_module_open_full(LIBRARY, G_MODULE_BIND_LOCAL, &error);
    __typeof__(ZydisDisassembleIntel) *disassemble = NULL;
    ZydisDisassembledInstruction instruction;

    if (!library || !g_module_symbol(library, "ZydisDisassembleIntel", (void **)&disassemble)) {
        g_string_append_printf(out, "--print-asm needs Zydis: %s\n",
                               error ? error->message : g_module_error());
        return;
    }
    for (const uint8_t *at = code->start, *end = at + code->instructions_size; at < end;
         at += instruction.info.length) {
        if (!ZYAN_SUCCESS(disassemble(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)at, at,
                                      (ZyanUSize)(end - at), &instruction)))
            break;
        g_string_append_printf(out, "%s  %08x  %s",
                               at == code->start + code->hot_size ? "slow paths:\n" : "",
                               (uint32_t)(uintptr_t)at, instruction.text);
        if (instruction.info.length > 1)
            append_site(code, (uintptr_t)at + 1, out);
        append_site(code, (uintptr_t)at + instruction.info.length, out);
        g_string_append_c(out, '\n');
    }
}
