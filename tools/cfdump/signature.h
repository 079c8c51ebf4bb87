/* Generic signatures (JVMS 4.7.9.1) in javap's form of Java source. */
#pragma once
#include "libtext/text.h"

typedef enum { SIGNATURE_OK, SIGNATURE_MALFORMED, SIGNATURE_TOO_DEEP } SignatureResult;

typedef enum {
    SIGNATURE_OF_FIELD,
    SIGNATURE_OF_METHOD,
    SIGNATURE_OF_CLASS,
    SIGNATURE_OF_INTERFACE
} SignatureKind;

/* Pieces of one string, in modified UTF-8. Those that do not apply are empty. */
typedef struct {
    CfText type_parameters; /* <T extends Number> */
    CfText parameters;      /* int, T */
    CfText type;            /* a field's, a method's result, or " extends A implements B" */
    CfText exceptions;      /* E, java/io/IOException */
} Signature;

/* Translates `text` into `storage`. `verbose` keeps the bounds and superclasses that are Object. */
SignatureResult signature_parse(CfText text, SignatureKind kind, bool verbose, GString *storage,
                                Signature *signature);
