/* The classes that a text names, made up with just what the passes ask about, and their host. */
#pragma once
#include "vocabulary.h"
#include <jvmkit/ir_host.h>

typedef struct World World;

/* Classes of different loaders may share a name. They are its twins 1, 2 and so on. */
typedef struct {
    CfText text;
    uint32_t twin;
} ClassName;

World *ir_world_new(CfArena *arena);
IrHost *ir_world_host(World *world);

/* NULL when there is none yet. */
LkClass *ir_world_find(World *world, ClassName name);
/* Makes the class from the access flags and the supertypes of `model`. A NULL super is Object. */
LkClass *ir_world_define(World *world, ClassName name, const LkClass *model);
/* Finds it, or else defines it with no supertypes. */
LkClass *ir_world_class(World *world, ClassName name, uint16_t access);
/* Whether arrays implement the interface of that name. */
bool ir_is_array_interface(CfText name);
LkClass *ir_world_primitive(World *world, const char *name);
LkClass *ir_world_array(World *world, const LkClass *component);

/* These two find the member, or else add it. */
LkField *ir_world_field(World *world, LkClass *owner, CfText name, CfText descriptor);
LkMethod *ir_world_method(World *world, LkClass *owner, CfText name, CfText descriptor);

/* Gives each class its size, once all fields are there. */
void ir_world_lay_out(World *world);

IrObject *ir_world_object(World *world, const LkClass *cls);
const IrObject *ir_world_mirror(World *world, const LkClass *cls);
