/* For the views that walk the fields of a class. */
#pragma once
#include "cfdump.h"

/* As cf_class_walk, but methods that do not match are passed over. */
void walk_chosen(const CfClass *cls, Settings *settings, const CfVisitor *visitor, void *context);

/* Whether `scope` is one of the class's methods. */
bool scope_is_method(const CfScope *scope);

/* Appends a CF_FIELD_FLAGS: its value in hexadecimal, then the names of its flags. */
void flags_add(GString *out, const CfField *field);
