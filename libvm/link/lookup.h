#pragma once
#include <jvmkit/link.h>

/* The maximally specific superinterface methods of a class (JVMS 5.4.3.3), summed up. */
typedef struct {
    LkMethod *any;         /* NULL when there is none */
    LkMethod *concrete;    /* the first that is not abstract */
    LkMethod *conflicting; /* a second that is not abstract */
} LkDefaults;

LkDefaults lk_find_defaults(const LkClass *cls, const LkSymbol *name, const LkSymbol *descriptor);

/* Whether no subinterface of its owner that `cls` implements declares the method again. */
bool lk_is_maximally_specific(const LkClass *cls, const LkMethod *method);

/* The one default method that `receiver` inherits for `resolved`; else the error of JVMS 6.5. */
LkMethod *lk_select_default(const LkClass *receiver, const LkMethod *resolved, CfRefKind kind,
                            GError **error);

/* Whether `from` may use a member of `owner` with these flags, through a reference to `named`. */
bool lk_member_is_accessible(const LkHost *host, LkClass *from, const LkClass *named,
                             LkClass *owner, uint16_t access);

/* Makes lookups in a large class take constant time. */
void lk_index_members(CfArena *arena, LkClass *cls);
