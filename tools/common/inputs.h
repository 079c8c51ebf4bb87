/* The classes that a tool's arguments stand for: files, folders, archives, URLs and class names. */
#pragma once
#include "search.h"

/* Archives inside archives, counting the outermost. */
enum { MAX_ARCHIVE_DEPTH = 4 };
#define UNKNOWN_TIME INT64_MIN

/* One class, or the reason why an argument gives none. */
typedef struct {
    char *location;   /* a path or a URL, as javap gives it */
    char *key;        /* its path within the argument; "" if it is the argument */
    int64_t modified; /* in seconds since 1970, or UNKNOWN_TIME */
    GBytes *bytes;    /* NULL until it is loaded */
    GError *error;
    Source *source;
    char *name; /* within the source */
} Input;

/* Sets `bytes` and `modified`, or else `error`. Inputs may be loaded in parallel. */
bool input_load(Input *input);
void input_free(Input *input);

/* Takes `input`. False stops the walk. */
typedef bool InputHandler(void *context, Input *input);

/* Hands over the classes of `arguments`, in order; with no arguments, those of --module. */
void inputs_walk(const SearchOptions *options, char *const *arguments, InputHandler *handler,
                 void *context);

/* Whether there is anything to walk; if not, it reports bad usage. */
bool inputs_given(Tool *tool, const SearchOptions *options, char *const *arguments);

#define INPUT_HELP \
    "An INPUT is a class file, jar, jmod, folder, class name or URL, or - for standard input."
