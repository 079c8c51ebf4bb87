/* For each line of hexadecimal bytes, prints how many of them vm_skip_access skips. */
#include "jdk/x86_64/faults.h"
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        unsigned char code[sizeof line] = {0};
        ucontext_t context = {.uc_mcontext.gregs[REG_RIP] = (greg_t)code};
        char *at = line;
        for (size_t i = 0; *at != '\n'; i++)
            code[i] = (unsigned char)strtoul(at, &at, 16);
        vm_skip_access(&context);
        printf("%lld\n", context.uc_mcontext.gregs[REG_RIP] - (greg_t)code);
    }
    return 0;
}
