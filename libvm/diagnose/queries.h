/* What vmdiag asks of the VM. A reply is a series of records, each a 32-bit size and a serialised
 * GVariant of type a{sv}; a size of 0 ends it. Text is a byte string in modified UTF-8, a list is
 * av, and null is (). No query runs Java code or allocates on the heap. */
#pragma once
#include "diagnose/client.h"
#include "diagnose/heap_dump.h"
#include <jvmkit/gc.h>

/* records.c. Each takes over the floating value that it is given. */

/* NULL gives null. */
GVariant *vm_text_value(const char *text);
/* The same, and frees `text`. */
GVariant *vm_taken_text(char *text);

#define VM_EMPTY_RECORD G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT)
#define VM_EMPTY_LIST G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("av"))

void vm_put(GVariantBuilder *record, const char *key, GVariant *value);
void vm_put_int(GVariantBuilder *record, const char *key, int64_t value);
void vm_put_bool(GVariantBuilder *record, const char *key, bool value);
void vm_put_text(GVariantBuilder *record, const char *key, const char *text);
void vm_append(GVariantBuilder *list, GVariant *value);

void vm_reply(VmClient *client, GVariant *record);

/* values.c. Neither collects. */

/* A value whose descriptor starts with `type`, with what lies up to `depth` references behind it.
 * A float comes as its bits, of type u. */
GVariant *vm_render(char type, VmValue value, uint32_t depth);
GVariant *vm_render_object(const VmObject *object, uint32_t depth);

/* class_queries.c */

/* The VmMethods that they declare and that match the argument "method", under the same terms. */
GPtrArray *vm_matching_methods(VmClient *client, GError **error);
/* Puts its class, name and descriptor. */
void vm_put_method(GVariantBuilder *record, const VmMethod *method);

bool vm_query_classes(VmClient *client, GError **error);
bool vm_query_methods(VmClient *client, GError **error);
bool vm_query_bytes(VmClient *client, GError **error);

/* loader_query.c */

/* "boot", or its identity hash in hexadecimal. The caller frees it. */
char *vm_loader_id(VmObject *loader);
bool vm_query_loaders(VmClient *client, GError **error);

/* commands.c */

extern const VmParameter vm_dump_parameters[];
bool vm_dump_for_client(VmClient *client, VmDumpResult *result, GError **error);

/* thread_queries.c, watch_query.c, profile_query.c */

/* Each thread's name, state and use of the processor, as a list. Stops the world. */
GVariant *vm_thread_summaries(VmThread *thread);
bool vm_query_threads(VmClient *client, GError **error);
bool vm_query_watch(VmClient *client, GError **error);
bool vm_query_profile(VmClient *client, GError **error);
