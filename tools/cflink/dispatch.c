/* Virtual calls, by rapid type analysis: a call through a type may meet an instance of any subtype
 * that the program makes. The JDK's code is not read, so it may call any method that it declares.
 */
#include "check.h"

/* The calls of one method through one type. */
typedef struct Call {
    LkMethod *method;
    CfRefKind kind;
    GArray *places;
} Call;

/* How the program uses a type. */
typedef struct Usage {
    Class *cls;
    GPtrArray *calls;     /* of Call */
    GHashTable *call_of;  /* from a method to its Call; NULL until there is one */
    GPtrArray *instances; /* its instantiated subclasses, itself included; only when following */
    Place creation;       /* of an instance of this very class; its class is NULL without one */
} Usage;

static void call_free(void *data)
{
    Call *call = data;

    g_array_unref(call->places);
    g_free(call);
}

void usage_free(void *usage)
{
    g_ptr_array_unref(((Usage *)usage)->calls);
    g_clear_pointer(&((Usage *)usage)->call_of, g_hash_table_unref);
    g_ptr_array_unref(((Usage *)usage)->instances);
    g_free(usage);
}

static Usage *usage_of(Check *check, Class *cls)
{
    if (!cls->usage) {
        cls->usage = g_new(Usage, 1);
        *cls->usage =
            (Usage){cls, g_ptr_array_new_with_free_func(call_free), .instances = g_ptr_array_new()};
        g_ptr_array_add(check->usages, cls->usage);
    }
    return cls->usage;
}

/* The class, its superclasses and its interfaces. The caller frees the array. */
static GPtrArray *types_of(Class *cls)
{
    GPtrArray *types = g_ptr_array_new();

    g_ptr_array_add(types, cls);
    for (LkClass *c = cls->lk.super; c; c = c->super)
        g_ptr_array_add(types, c);
    for (uint32_t i = 0; i < cls->lk.itable_length; i++)
        g_ptr_array_add(types, cls->lk.itable[i].interface);
    return types;
}

static void follow(Check *check, const Class *receiver, LkMethod *method, CfRefKind kind)
{
    LkMethod *selected = lk_select(&receiver->lk, method, kind, NULL);

    if (selected)
        check_reach(check, selected);
}

static CfRefKind usual_kind(const LkMethod *method)
{
    return lk_is_interface(method->owner) ? CF_REF_INVOKE_INTERFACE : CF_REF_INVOKE_VIRTUAL;
}

static void follow_calls_through(Check *check, Class *receiver, Class *type)
{
    Usage *usage = usage_of(check, type);

    g_ptr_array_add(usage->instances, receiver);
    for (guint i = 0; i < usage->calls->len; i++) {
        const Call *call = usage->calls->pdata[i];

        follow(check, receiver, call->method, call->kind);
    }
    for (uint32_t i = 0; class_module(type) && i < type->lk.method_count; i++)
        if (type->lk.methods[i]->index != LK_NO_INDEX)
            follow(check, receiver, type->lk.methods[i], usual_kind(type->lk.methods[i]));
}

void dispatch_add_instance(Check *check, Class *cls, Place place)
{
    /* The JDK's classes are taken to be whole, unless they are what is being checked. */
    if ((class_module(cls) && place.method) || usage_of(check, cls)->creation.cls)
        return;
    cls->usage->creation = place;
    if (!check->follows)
        return;
    g_autoptr(GPtrArray) types = types_of(cls);
    for (guint i = 0; i < types->len; i++)
        follow_calls_through(check, cls, types->pdata[i]);
}

void dispatch_add_lambda(Check *check, Class *interface)
{
    if (!check->follows)
        return;
    g_autoptr(GPtrArray) types = types_of(interface);
    for (guint i = 0; i < types->len; i++) {
        Class *type = types->pdata[i];

        for (uint32_t m = 0; m < type->lk.method_count; m++) {
            LkMethod *method = type->lk.methods[m];

            if (method->index != LK_NO_INDEX && method->file->code) {
                check_initialize(check, type);
                check_reach(check, method);
            }
        }
    }
}

static Call *call_for(Check *check, const Resolution *resolution)
{
    Usage *usage = usage_of(check, resolution->cls);

    if (!usage->call_of)
        usage->call_of = g_hash_table_new(NULL, NULL);
    Call *call = g_hash_table_lookup(usage->call_of, resolution->method);
    if (call)
        return call;
    call = g_new(Call, 1);
    *call = (Call){resolution->method, resolution->kind, g_array_new(false, false, sizeof(Place))};
    g_ptr_array_add(usage->calls, call);
    g_hash_table_insert(usage->call_of, call->method, call);
    for (guint i = 0; i < usage->instances->len; i++)
        follow(check, usage->instances->pdata[i], call->method, call->kind);
    return call;
}

void dispatch_add_call(Check *check, Resolution *resolution, Place place)
{
    if (!resolution->call)
        resolution->call = call_for(check, resolution);
    g_array_append_val(resolution->call->places, place);
}

static const Failure *selection_failure(Check *check, const Class *receiver, LkMethod *method,
                                        CfRefKind kind)
{
    g_autoptr(GError) error = NULL;

    if (lk_select(&receiver->lk, method, kind, &error))
        return NULL;
    return program_failure(check->program, java_error_name(error),
                           lk_method_name(&receiver->lk, method->name, method->descriptor),
                           error->message, &receiver->lk);
}

static void report_calls(Check *check, const Class *receiver, const Class *type)
{
    for (guint i = 0; type->usage && i < type->usage->calls->len; i++) {
        const Call *call = type->usage->calls->pdata[i];
        const Failure *failure = selection_failure(check, receiver, call->method, call->kind);

        for (guint p = 0; failure && p < call->places->len; p++)
            findings_add(check->findings, failure, g_array_index(call->places, Place, p));
    }
}

/* Code that was not read may call these. */
static void report_uncalled(Check *check, const Class *receiver, const Class *type)
{
    for (uint32_t i = 0; i < type->lk.method_count; i++) {
        LkMethod *method = type->lk.methods[i];
        const Failure *failure =
            method->index == LK_NO_INDEX
                ? NULL
                : selection_failure(check, receiver, method, usual_kind(method));

        if (failure && !findings_have(check->findings, failure))
            findings_add(check->findings, failure, receiver->usage->creation);
    }
}

void dispatch_report(Check *check)
{
    for (guint i = 0; i < check->usages->len; i++) {
        const Usage *usage = check->usages->pdata[i];

        if (!usage->creation.cls)
            continue;
        g_autoptr(GPtrArray) types = types_of(usage->cls);
        for (guint t = 0; t < types->len; t++)
            report_calls(check, usage->cls, types->pdata[t]);
        for (guint t = 0; t < types->len; t++)
            if (!check->follows || class_module(types->pdata[t]))
                report_uncalled(check, usage->cls, types->pdata[t]);
    }
}
