/* What the parts of the reader offer each other.
 *
 * The first error stays. After it the line has no more words, and each function gives a stand-in
 * for its result, so only what would act on a stand-in has to look for the error. */
#pragma once
#include "world.h"

typedef struct {
    uint32_t number;
    const char **words;  /* up to a NULL; a comment is not among them */
    const char *comment; /* on a line with no words; may be NULL */
    uint8_t sort;
    IrBlock *block; /* that it starts or lies in */
    IrNode *node;
} Line;

/* Of one graph. */
typedef struct {
    CfArena *arena;
    World *world;
    IrGraph *graph;
    GHashTable *labels; /* v1, b2, s3 and so on */
    Line *line;
    const char **next; /* the rest of its words */
    GError *error;
} Reader;

/* words.c */

/* The Lines of `text`, whose words live in `arena`. */
GArray *ir_split_lines(CfArena *arena, const char *text, size_t size, GError **error);

G_GNUC_PRINTF(2, 3) void ir_refuse(Reader *r, const char *format, ...);
/* Refuses `word`, which is "" at the end of the line. */
void ir_refuse_word(Reader *r, const char *word, const char *expected);

/* "" at the end. */
static inline const char *peek(const Reader *r)
{
    return *r->next && !r->error ? *r->next : "";
}

static inline const char *take(Reader *r)
{
    return *peek(r) ? *r->next++ : "";
}

static inline bool take_if(Reader *r, const char *word)
{
    return g_str_equal(peek(r), word) && take(r);
}

/* Whether it is `letter` and then digits. */
bool ir_is_label(const char *word, char letter);
void ir_define_label(Reader *r, const char *word, void *meaning);
/* What a label means; NULL, after an error, when it is none of that sort. */
void *ir_meaning_of(Reader *r, const char *word, char letter, const char *expected);
int64_t ir_parse_integer(Reader *r, const char *word, int64_t low, int64_t high);
/* Its index in `names`. */
uint32_t ir_parse_choice(Reader *r, const char *word, const char *const *names, uint32_t count,
                         const char *expected);
/* Takes as many of these flags as come next. */
uint16_t ir_take_flags(Reader *r, const FlagName *names);
/* "@12" */
uint32_t ir_take_bci(Reader *r);

/* read_names.c */

LkClass *ir_parse_class(Reader *r, const char *word);
/* These two give NULL after an error. */
LkField *ir_take_field(Reader *r);
LkMethod *ir_take_method(Reader *r);
void ir_read_class_line(Reader *r);
void ir_read_field_line(Reader *r);
void ir_read_object_line(Reader *r);

/* read_nodes.c */

void ir_read_call_line(Reader *r);
void ir_read_state_line(Reader *r);
void ir_read_node_line(Reader *r);
