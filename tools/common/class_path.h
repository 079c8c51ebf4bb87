/* Classes by name, found as the application class loader of Java 17 finds them: a package of the
 * JDK comes from the JDK alone, and any other class from the first entry that has it. */
#pragma once
#include "search.h"

enum { JAVA_RELEASE = 17, JAVA_CLASS_VERSION = 61 };

/* A class file under the name that was asked for. The class path owns all of it. */
typedef struct {
    const CfClass *cls;      /* format-checked; NULL when `error` is set */
    GError *error;           /* a CF_ERROR. A file that holds another class gives CF_ERROR_MODULE */
    const Source *source;    /* NULL for a class file that was an argument */
    const char *module;      /* NULL unless it is in the JDK */
    char *origin;            /* the path of its jar, folder or file, or jrt:/MODULE */
    _Atomic uint32_t height; /* for levels.c: 1 + its levels of supertypes, or 0 */
} FoundClass;

/* Threads may share it. */
typedef struct ClassPath ClassPath;

/* The jars, folders and class files among `arguments` come before the entries of --class-path.
 * Multi-release jars are seen as JAVA_RELEASE unless the options name another. Fails when there is
 * no JDK and no --boot-class-path. `options` must outlive the result. */
ClassPath *class_path_new(const SearchOptions *options, char *const *arguments, GError **error);
void class_path_free(ClassPath *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClassPath, class_path_free)

/* `name` is in internal form (java/lang/String). NULL when there is no such file. A name always
 * gives the same pointer. */
const FoundClass *class_path_find(ClassPath *path, CfText name);

/* The descriptor of a module of the JDK; NULL when there is no such module. */
const CfClass *class_path_module(ClassPath *path, const char *module);

/* The search behind it, for its Sources. For one thread at a time. */
Search *class_path_search(ClassPath *path);

/* The bytes of a file, up to CF_MAX_RESOURCE_SIZE. */
GBytes *read_class_file(const char *file, GError **error);

/* The path of a source's jar or folder. */
const char *class_path_origin(const Source *source);
