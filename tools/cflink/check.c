/* Which methods are read. */
#include "check.h"

Check check_new(Program *program, Findings *findings, bool follows)
{
    return (Check){program,
                   findings,
                   follows,
                   g_ptr_array_new(),
                   g_ptr_array_new_with_free_func(usage_free),
                   .seen_constants = g_hash_table_new(NULL, NULL)};
}

void check_clear(Check *check)
{
    g_ptr_array_unref(check->pending);
    g_ptr_array_unref(check->usages);
    g_hash_table_unref(check->seen_constants);
}

bool check_passes(Check *check, const Failure *failure, Place place)
{
    if (failure)
        findings_add(check->findings, failure, place);
    return !failure;
}

static void count_class(Check *check, Class *cls)
{
    check->class_count += !cls->is_counted;
    cls->is_counted = true;
}

static void add_method(Check *check, LkMethod *method)
{
    Method *own = (Method *)method;

    if (own->is_reached || !method->file->code)
        return;
    own->is_reached = true;
    count_class(check, class_of(method->owner));
    check->method_count++;
    g_ptr_array_add(check->pending, method);
}

void check_reach(Check *check, LkMethod *method)
{
    if (check->follows && !class_module(class_of(method->owner)))
        add_method(check, method);
}

void check_initialize(Check *check, Class *cls)
{
    if (!check->follows || cls->is_initialized || class_module(cls))
        return;
    cls->is_initialized = true;
    g_autoptr(GPtrArray) supertypes = lk_initialized_first(&cls->lk);
    for (guint i = 0; i < supertypes->len; i++)
        check_initialize(check, supertypes->pdata[i]);
    LkMethod *initializer = lk_class_initializer(&cls->lk);
    if (initializer)
        add_method(check, initializer);
}

/* Adds the methods that have none of the flags in `left_out`. */
static void add_members(Check *check, Class *cls, uint16_t left_out)
{
    for (uint32_t i = 0; i < cls->lk.method_count; i++)
        if (!(cls->lk.methods[i]->access & left_out))
            add_method(check, cls->lk.methods[i]);
    if (!(cls->lk.access & (CF_ACC_ABSTRACT | CF_ACC_INTERFACE)))
        dispatch_add_instance(check, cls, (Place){.cls = cls});
}

void check_add_class(Check *check, Class *cls)
{
    count_class(check, cls);
    if (check_passes(check, cls->failure, (Place){.cls = cls}))
        add_members(check, cls, 0);
}

void check_add_entry(Check *check, Class *cls)
{
    LkSymbols *symbols = check->program->symbols;

    count_class(check, cls);
    if (!check_passes(check, cls->failure, (Place){.cls = cls}))
        return;
    LkMethod *main = lk_find_method(&cls->lk, lk_intern(symbols, cf_text("main")),
                                    lk_intern(symbols, cf_text("([Ljava/lang/String;)V")));
    check_initialize(check, cls);
    if (main && main->access & CF_ACC_STATIC)
        add_method(check, main);
    else
        add_members(check, cls, CF_ACC_PRIVATE);
}

void check_run(Check *check)
{
    for (guint i = 0; i < check->pending->len; i++)
        check_code(check, check->pending->pdata[i]);
    dispatch_report(check);
}
