/* The score of an analysis, as text, JSON or CSV. */
#include "oracle.h"
#include <inttypes.h>

typedef struct {
    const Analysis *analysis;
    const Oracle *oracle;
    const Score *score;
    guint missed_count; /* that are shown */
    Json json;          /* its `out` holds the other formats too */
} Card;

static void add_share(GString *out, const char *label, Amount part, Amount whole)
{
    g_string_append_printf(out, "%-34s %13" PRIu64 " %15" PRIu64 " %6.1f%%\n", label, part.objects,
                           part.bytes,
                           whole.bytes ? 100.0 * (double)part.bytes / (double)whole.bytes : 0);
}

static void add_findings_as_text(GString *out, const char *title, const GPtrArray *findings,
                                 guint count)
{
    g_string_append_printf(out, "\n%s: %u", title, findings->len);
    text_add(out, count < findings->len ? ", of which these have the most bytes\n" : "\n");
    for (guint i = 0; i < count; i++) {
        const Finding *finding = findings->pdata[i];
        add_shown(out, "  %" PRIu64 " bytes: new %s at %s, in %s", finding->amount.bytes,
                  finding->type, finding->place, finding->method);
        text_add_char(out, '\n');
        for (char **reason = finding->reasons; *reason; reason++) {
            add_shown(out, "      %s", *reason);
            text_add_char(out, '\n');
        }
    }
}

static void add_as_text(Card *card)
{
    const Score *score = card->score;
    Amount total = card->oracle->total;
    GString *out = card->json.out;

    g_string_append_printf(out, "%-34s %13s %15s\n", "", "objects", "bytes");
    add_share(out, "Allocated", total, total);
    add_share(out, "  stayed in their frame", score->fates[0], total);
    for (uint32_t fate = 1; fate <= ORACLE_CALLERS; fate++) {
        g_autofree char *label =
            g_strdup_printf("  climbed %u frame%s", fate, fate == 1 ? "" : "s");
        add_share(out, label, score->fates[fate], total);
    }
    add_share(out, "  climbed further", score->fates[ORACLE_FAR], total);
    add_share(out, "  reachable by other threads", score->fates[ORACLE_SHARED], total);
    add_share(out, "Removable: all but the last two", score->removable, score->removable);
    add_share(out, "  found", score->found, score->removable);
    add_share(out, "  at sites that escape partially", score->partial, score->removable);
    add_share(out, "  in classes that are not at hand", score->unseen, score->removable);
    add_findings_as_text(out, "Unsound verdicts", score->unsound, score->unsound->len);
    add_findings_as_text(out, "Missed sites", score->missed, card->missed_count);
    text_add_char(out, '\n');
    add_assumptions(card->analysis->world, &card->json, AS_TEXT);
}

static void json_amount(Json *json, const char *key, Amount amount)
{
    json_open(json, key, '{');
    json_int(json, "objects", (int64_t)amount.objects);
    json_int(json, "bytes", (int64_t)amount.bytes);
    json_close(json, '}');
}

static void add_findings_as_json(Json *json, const char *key, const GPtrArray *findings,
                                 guint count)
{
    json_open(json, key, '[');
    for (guint i = 0; i < count; i++) {
        const Finding *finding = findings->pdata[i];
        json_open(json, NULL, '{');
        json_string(json, "method", finding->method);
        json_string(json, "place", finding->place);
        json_string(json, "type", finding->type);
        json_string(json, "escape", finding->escape);
        json_amount(json, "amount", finding->amount);
        json_strings(json, "reasons", (const char *const *)finding->reasons);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_as_json(Card *card)
{
    const Score *score = card->score;
    Json *json = &card->json;

    json_open(json, NULL, '{');
    json_string(json, "analysis", card->analysis->plugin->info.name);
    json_amount(json, "allocated", card->oracle->total);
    json_open(json, "climbed", '[');
    for (uint32_t fate = 0; fate <= ORACLE_CALLERS; fate++)
        json_amount(json, NULL, score->fates[fate]);
    json_close(json, ']');
    json_amount(json, "climbed_further", score->fates[ORACLE_FAR]);
    json_amount(json, "shared", score->fates[ORACLE_SHARED]);
    json_amount(json, "removable", score->removable);
    json_amount(json, "found", score->found);
    json_amount(json, "partial", score->partial);
    json_amount(json, "unseen", score->unseen);
    add_findings_as_json(json, "unsound", score->unsound, score->unsound->len);
    add_findings_as_json(json, "missed", score->missed, card->missed_count);
    add_assumptions(card->analysis->world, json, AS_JSON);
    json_close(json, '}');
    text_add_char(json->out, '\n');
}

static void add_findings_as_csv(GString *out, const char *kind, const GPtrArray *findings,
                                guint count)
{
    for (guint i = 0; i < count; i++) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *objects = g_strdup_printf("%" PRIu64, finding->amount.objects),
                        *bytes = g_strdup_printf("%" PRIu64, finding->amount.bytes);
        g_autofree char *reasons = g_strjoinv("; ", finding->reasons);
        add_csv_row(out, (const char *const[]){kind, finding->method, finding->place, finding->type,
                                               finding->escape ? finding->escape : "", objects,
                                               bytes, reasons, NULL});
    }
}

void write_scorecard(const Analysis *analysis, const Oracle *oracle, const Score *score,
                     Format format, uint32_t top)
{
    g_autoptr(GString) out = g_string_new(NULL);
    Card card = {analysis,
                 oracle,
                 score,
                 top ? MIN(top, score->missed->len) : score->missed->len,
                 {.out = out}};

    if (format == AS_TEXT) {
        add_as_text(&card);
    } else if (format == AS_JSON) {
        add_as_json(&card);
    } else {
        text_add(out, "finding,method,place,type,escape,objects,bytes,reasons\n");
        add_findings_as_csv(out, "unsound", score->unsound, score->unsound->len);
        add_findings_as_csv(out, "missed", score->missed, card.missed_count);
    }
    tool_write(analysis->tool, out);
}
