/* Recognising HotSpot's options. */
#pragma once
#include <stdbool.h>

/* What follows `name` in `text`, or NULL. In a name, ? stands for + or -, and * ends it. */
const char *vm_after_option_name(const char *name, const char *text);

/* Whether the option only tunes the inside of HotSpot, so a program means the same without it. */
bool vm_is_tuning(const char *option);
