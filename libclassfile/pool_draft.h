/* A builder's constant pool. It only grows, so indices stay good. */
#pragma once
#include <jvmkit/builder.h>

typedef struct CfPoolDraft {
    GByteArray *bytes;   /* the entries as the file has them */
    GHashTable *indices; /* an entry's bytes to its index */
    uint32_t count;
    const char *problem; /* why an entry could not be added */
} CfPoolDraft;

/* The entries of `cls`; none if it is NULL. */
CfPoolDraft *cf_pool_draft_new(const CfClass *cls);
void cf_pool_draft_free(CfPoolDraft *pool);
