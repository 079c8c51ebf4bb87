#pragma once
#include <stddef.h>

typedef enum { MALFORMED, UNBOUND, BOUND, OUTCOME_COUNT } Outcome;

/* Parses a request and binds its arguments. Aborts if the parser breaks a promise. */
Outcome check_request(const void *request, size_t size);
