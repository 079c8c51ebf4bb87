/* What the makers of stubs share. */
#pragma once
#include "stubs.h"

enum {
    ALL_GENERAL = 0xffff & ~(1 << RSP | 1 << SCRATCH | 1 << THREAD),
    KEPT_BY_C = 1 << RBX | 1 << RBP | 1 << R12 | 1 << R13 | 1 << R14
};
#define ALL_FLOATING (0x7fffU << XMM0)

/* With a word that keeps the stack aligned below the registers. */
enum { SAVED_SIZE = sizeof(Registers) + 8 };

/* The stubs are the first piece of the code cache, so each one's address is known at its start. */
uintptr_t begin_stub(Assembler *as);
/* Saves or restores the registers in `mask`, as Registers. */
void move_registers(Assembler *as, uint32_t mask, bool saves);

void make_leaves(Assembler *as);
