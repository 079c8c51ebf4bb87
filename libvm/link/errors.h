#pragma once
#include <jvmkit/link.h>

/* Sets `error` and returns false. In `format`, %s takes a string, %C an LkClass and %M an LkMethod.
 * Messages follow HotSpot's, since programs and people search for them. */
bool lk_fail(GError **error, LkError code, const char *format, ...);

/* Lets the host add to the message; see LkHost.explain. Returns false. */
bool lk_explain(const LkHost *host, GError **error, const LkClass *a, const LkClass *b,
                bool about_nests);
