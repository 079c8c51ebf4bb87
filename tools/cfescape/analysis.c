#include "analysis.h"
#include <dlfcn.h>
#include <jvmkit/descriptor.h>

enum { DEEPEST_SUMMARY = 64 };

static char *installed_folder(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(program ? program : ".");

    return g_canonicalize_filename("../lib/jvmkit/plugins/escape", bin);
}

static bool report_no_such(Tool *tool, const char *choice, const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GString) names = g_string_new(NULL);

    for (const char *file; dir && (file = g_dir_read_name(dir));)
        if (g_str_has_suffix(file, ".so"))
            g_string_append_printf(names, "%.*s, ", (int)(strlen(file) - strlen(".so")), file);
    return tool_report(tool, STATUS_ERROR,
                       "no analysis %s; the choices are %sor the path of a plugin", choice,
                       names->str);
}

/* A plugin is never unloaded. */
bool analysis_open(Analysis *analysis, Tool *tool, World *world, const char *choice)
{
    g_autofree char *folder = installed_folder();
    g_autofree char *path = strchr(choice, '/') || g_str_has_suffix(choice, ".so")
                                ? g_canonicalize_filename(choice, NULL)
                                : g_strdup_printf("%s/%s.so", folder, choice);

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return report_no_such(tool, choice, folder);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return tool_report(tool, STATUS_ERROR, "%s", dlerror());
    const IrEscapePlugin *plugin = dlsym(library, "ir_escape_plugin");
    if (!plugin)
        return tool_report(tool, STATUS_ERROR,
                           "%s is no analysis, as it does not export ir_escape_plugin", path);
    if (plugin->info.abi_version != VM_ABI_VERSION)
        return tool_report(tool, STATUS_ERROR,
                           "%s was built for ABI version %u, but this is version %d", path,
                           plugin->info.abi_version, VM_ABI_VERSION);
    *analysis = (Analysis){tool, world, plugin, g_hash_table_new_full(NULL, NULL, NULL, g_free), 0};
    return true;
}

void analysis_clear(Analysis *analysis)
{
    g_clear_pointer(&analysis->summaries, g_hash_table_unref);
}

static void check_graph(const Analysis *analysis, IrGraph *graph, const char *when)
{
    g_autofree char *fault = analysis->world->checks_ir ? ir_check(graph) : NULL;
    g_autofree char *name = fault ? ir_method_name(graph->method) : NULL;

    if (fault)
        tool_report(analysis->tool, STATUS_FINDING, "the graph of %s is wrong %s the analysis: %s",
                    name, when, fault);
}

static const void *summary(IrEscapeJob *job, const LkMethod *method);

static const LkMethod *const *targets(IrEscapeJob *job, const IrNode *call)
{
    return targets_of(((Analysis *)job->host_data)->world, call->method, call->kind);
}

static IrEscapeJob begin_job(Analysis *analysis, IrGraph *graph)
{
    IrEscapeJob job = {.graph = graph,
                       .plugin = analysis->plugin,
                       .explains = true,
                       .summary = summary,
                       .targets = targets,
                       .host_data = analysis};

    check_graph(analysis, graph, "before");
    ir_escape_begin(&job);
    return job;
}

static const void *summary(IrEscapeJob *job, const LkMethod *method)
{
    Analysis *analysis = job->host_data;
    const char *refusal;
    void *made = NULL;

    if (g_hash_table_lookup_extended(analysis->summaries, method, NULL, &made) ||
        !analysis->plugin->summarize || analysis->depth == DEEPEST_SUMMARY)
        return made;
    g_hash_table_insert(analysis->summaries, (void *)method, NULL);
    g_autoptr(CfArena) arena = cf_arena_new();
    IrGraph *graph = build_graph(analysis->world, arena, method, false, &refusal);
    if (!graph)
        return NULL;
    IrEscapeJob inner = begin_job(analysis, graph);
    analysis->depth++;
    made = analysis->plugin->summarize(&inner);
    analysis->depth--;
    g_hash_table_insert(analysis->summaries, (void *)method, made);
    return made;
}

static const char *keep(CfArena *arena, char *text)
{
    g_autofree char *owned = text;

    return memcpy(cf_arena_alloc(arena, strlen(text) + 1), text, strlen(text));
}

static const IrWhy *plain_reason(CfArena *arena, const char *text)
{
    IrWhy *why = cf_arena_array(arena, IrWhy, 1);

    why->text = text;
    return why;
}

/* A call site with no arguments gives a constant, such as a lambda that captures nothing. */
static char *type_made_dynamically(CfText descriptor)
{
    CfText type = cf_return_type(descriptor);

    return type.bytes[0] == 'L' && descriptor.bytes[1] != ')'
               ? g_strndup(type.bytes + 1, type.length - 2)
               : NULL;
}

/* NULL for an instruction that allocates nothing. */
static char *type_made_by(const CfClass *file, const CfInstruction *now)
{
    if (now->opcode == CF_OP_INVOKEDYNAMIC)
        return type_made_dynamically(cf_ref_descriptor(file, now->index));
    if (now->opcode == CF_OP_NEWARRAY)
        return g_strdup_printf("[%c", primitive_of_newarray(now));
    if (now->opcode != CF_OP_NEW && now->opcode != CF_OP_ANEWARRAY &&
        now->opcode != CF_OP_MULTIANEWARRAY)
        return NULL;
    CfText name = cf_name(file, now->index);
    return g_strdup_printf(now->opcode != CF_OP_ANEWARRAY ? "%.*s"
                           : name.bytes[0] == '['         ? "[%.*s"
                                                          : "[L%.*s;",
                           CF_TEXT_ARGS(name));
}

/* The verdict of an instruction for which the graph has no allocation. */
static void judge_absent(CfArena *arena, Site *site, const IrGraph *graph, const CfInstruction *now)
{
    if (now->opcode == CF_OP_INVOKEDYNAMIC) {
        site->why = plain_reason(arena, "made by invokedynamic, which is linked only at run time");
    } else if (now->opcode == CF_OP_MULTIANEWARRAY) {
        site->why = plain_reason(arena, "made by multianewarray, which is left to the runtime");
    } else if (!graph->host->resolve_class(graph->host, graph->method, now)) {
        site->why = plain_reason(arena, "of a class that cannot be loaded");
    } else {
        site->escape = IR_NO_ESCAPE;
        site->is_only_lent = true;
        site->why = plain_reason(arena, "never used, or never reached");
    }
}

/* Without a graph, the code may be anything. */
static void add_own_sites(GArray *sites, CfArena *arena, const LkMethod *method,
                          const IrGraph *graph, const char *refusal)
{
    const CfCode *code = graph ? graph->host->code(graph->host, method) : method->file->code;
    CfInstruction now;

    if (!graph && (!code || !cf_code_check(method->owner->file, code, NULL)))
        return;
    for (uint32_t bci = 0; bci < code->length && cf_decode(code, bci, &now); bci += now.length) {
        char *type = type_made_by(method->owner->file, &now);
        if (!type)
            continue;
        IrPlace *place = cf_arena_array(arena, IrPlace, 1);
        Site site = {.place = place, .type = keep(arena, type)};
        *place = (IrPlace){.method = method, .bci = bci};
        if (graph)
            judge_absent(arena, &site, graph, &now);
        else
            site.why = plain_reason(
                arena,
                keep(arena, g_strconcat("in a method that is not analysed, as ", refusal, NULL)));
        g_array_append_val(sites, site);
    }
}

static int compare_bcis(const void *a, const void *b)
{
    return (int)((const Site *)a)->place->bci - (int)((const Site *)b)->place->bci;
}

static void add_verdicts(GArray *sites, Analysis *analysis, IrGraph *graph)
{
    IrEscapeJob job = begin_job(analysis, graph);
    uint32_t count = job.verdict_count, own_count = sites->len;

    if (!count)
        return;
    analysis->plugin->analyze(&job);
    check_graph(analysis, graph, "after");
    for (const IrVerdict *verdict = job.verdicts; verdict < job.verdicts + count; verdict++) {
        const IrNode *node = verdict->allocation;
        Site site = {node->place, node->cls->name->text, verdict->escape, verdict->is_only_lent,
                     verdict->why};
        Site *own = own_count && !node->place->outer
                        ? bsearch(&site, sites->data, own_count, sizeof site, compare_bcis)
                        : NULL;
        if (own)
            *own = site;
        else
            g_array_append_val(sites, site);
    }
}

GArray *find_sites(Analysis *analysis, CfArena *arena, const LkMethod *method)
{
    GArray *sites = g_array_new(false, false, sizeof(Site));
    const char *refusal;
    IrGraph *graph = build_graph(analysis->world, arena, method, true, &refusal);

    add_own_sites(sites, arena, method, graph, refusal);
    if (graph)
        add_verdicts(sites, analysis, graph);
    return sites;
}

bool draw_method(Analysis *analysis, const LkMethod *method, GString *out)
{
    g_autoptr(CfArena) arena = cf_arena_new();
    const char *refusal;

    if (!analysis->plugin->draw)
        return tool_report(analysis->tool, STATUS_ERROR, "the analysis %s draws no graph",
                           analysis->plugin->info.name);
    IrGraph *graph = build_graph(analysis->world, arena, method, true, &refusal);
    if (!graph)
        return tool_report(analysis->tool, STATUS_ERROR, "%s cannot be analysed, as %s",
                           method->name->text, refusal);
    IrEscapeJob job = begin_job(analysis, graph);
    analysis->plugin->draw(&job, out);
    return true;
}
