/* The sections and keys of a study, each with the place that it came from. */
#pragma once
#include "lab.h"

typedef struct {
    const char *key, *value;
    const char *place;  /* "study.ini:12" or "--gc" */
    const char *folder; /* what a relative path in it starts from */
} Setting;

typedef enum {
    SECTION_STUDY,
    SECTION_PROGRAM,
    SECTION_BASELINE,
    SECTION_VARIANT,
    SECTION_KINDS
} SectionKind;

typedef struct {
    SectionKind kind;
    const char *name, *place, *folder;
    GPtrArray *settings;
} Section;

/* Of Sections. The first is [study]. */
GPtrArray *sections_new(void);
Section *sections_add(GPtrArray *sections, SectionKind kind, const char *name, const char *place,
                      const char *folder);
bool sections_read(GPtrArray *sections, const char *path, GError **error);

void section_add(Section *section, Setting setting);
/* The last with that key, or NULL. */
const Setting *section_find(const Section *section, const char *key);

/* An error that starts with the setting's place. */
G_GNUC_PRINTF(3, 4)
bool setting_fail(const Setting *setting, GError **error, const char *format, ...);

/* Each of these leaves `*value` as it is when `setting` is NULL. */
bool setting_count(const Setting *setting, uint32_t least, uint32_t most, uint32_t *value,
                   GError **error);
bool setting_seconds(const Setting *setting, double *value, GError **error);
bool setting_switch(const Setting *setting, bool *value, GError **error);
bool setting_pattern(const Setting *setting, GRegex **value, GError **error);
/* Splits as a shell would, but expands nothing. */
bool setting_words(const Setting *setting, GStrv *value, GError **error);
/* The interned items between commas: at least one, and none twice. */
bool setting_list(const Setting *setting, GPtrArray *items, GError **error);

/* `path`, which is the setting's value or part of it, made absolute. */
const char *setting_path(const Setting *setting, const char *path);
