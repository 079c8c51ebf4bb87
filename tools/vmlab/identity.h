/* What a result was measured on and with. Results are averaged only where all of it agrees. */
#pragma once
#include "lab.h"

typedef struct {
    const char *name, *id, *processor, *system;
    int64_t processors, memory;
} Machine;

/* `name` is NULL for the host's. */
Machine machine_describe(const char *name);

/* Builds a short identifier from texts and files. */
GChecksum *digest_new(void);
/* NULL is allowed. */
void digest_add(GChecksum *digest, const char *text);
/* A file that cannot be read adds nothing. */
void digest_add_file(GChecksum *digest, const char *path);
/* The file at `path`, or those below it, if their names end in one of `suffixes`. */
void digest_add_tree(GChecksum *digest, const char *path, const char *const *suffixes);
/* Frees `digest`. */
const char *digest_end(GChecksum *digest);

/* The code that a java command line names: its class path, module path, jar or source file. */
void digest_add_code(GChecksum *digest, char *const *arguments, const char *directory);
/* How many words of a java command line come before what it runs. */
size_t count_vm_options(char *const *arguments);

/* The variables that give options to every JVM, as NAME=VALUE words. */
const char *java_environment(void);
