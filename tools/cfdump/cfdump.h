/* cfdump's views of a class. Each is a JobFunction whose context is the Settings. */
#pragma once
#include "common/jobs.h"
#include "libtext/constant.h"
#include <jvmkit/walk.h>
#include <stdatomic.h>

typedef struct {
    gboolean verbose, code, lines, descriptors, constants, system_info;
    uint16_t hidden;       /* members with one of these access flags are left out */
    bool hides_package;    /* and so are those with none */
    GPatternSpec *methods; /* of --method, or NULL */
    bool matches_descriptor;
    atomic_bool has_matched;
} Settings;

/* Whether the access options show a member with `access`. */
bool settings_show(const Settings *settings, uint16_t access);
/* Whether --method, if given, matches a method. */
bool settings_match(Settings *settings, CfText name, CfText descriptor);
/* Whether both kinds of option choose `method`. */
bool settings_choose(Settings *settings, const CfClass *cls, const CfMember *method);
/* False if --method is given, and chooses nothing in `cls`. */
bool settings_choose_class(Settings *settings, const CfClass *cls);

JobFunction show_listing, show_json, show_hex, show_cfg;

/* Prints the differences between the classes of two arguments. */
void show_diff(Tool *tool, const SearchOptions *options, char *const arguments[2],
               Settings *settings);
