/* The file that --escape-oracle writes and cfescape reads. docs/cfescape.md describes it. */
#pragma once

#define ORACLE_MAGIC "jvmkit-escape-oracle"

/* Besides letters, digits and -._~ these stand for themselves in a name; the rest is %XX. */
#define ORACLE_PLAIN_CHARACTERS "/$<>()[;"

enum {
    ORACLE_VERSION = 1,
    ORACLE_CALLERS = 6, /* that tell the objects of one instruction apart */
    /* An object's fate is the number of frames that it climbed, up to ORACLE_CALLERS, or: */
    ORACLE_FAR,
    ORACLE_SHARED,
    ORACLE_FATES,
};
