/* Finding a class by its name, as javap does: in a module, or in the JDK and then the class path.
 */
#pragma once
#include "source.h"
#include "tool.h"

/* The values of the options; NULL or 0 for those not given. */
typedef struct {
    char *class_path, *boot_class_path, *module, *module_path, *system;
    int release;
} SearchOptions;

/* Adds --class-path, --module and the rest to `context`. */
void search_add_options(GOptionContext *context, SearchOptions *options);
void search_options_clear(SearchOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchOptions, search_options_clear)

/* javap's spellings of those options, for a table of OptionAlias. */
// clang-format off
#define SEARCH_ALIASES \
    {"-cp", "--class-path"}, {"-classpath", "--class-path"}, {"-bootclasspath", "--boot-class-path"}
// clang-format on

/* It opens nothing until it must. */
typedef struct Search Search;

Search *search_new(const SearchOptions *options);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* The search owns the sources that these give. */

/* The image of the JDK named by --jdk, by JAVA_HOME or by the `java` in PATH. */
Source *search_jdk(Search *search, GError **error);

/* The Sources of the class path, in order. The first call opens them, and puts the folders and
 * archives in `first`, which may be NULL, before the others. */
const GPtrArray *search_class_path(Search *search, char *const *first);

/* Why the first unreadable entry of a path was left out; NULL when none was. */
const GError *search_skipped(const Search *search);

/* The module named by --module; the caller owns `*root`, which its names start with. */
Source *search_module(Search *search, char **root, GError **error);

/* The place that has `class_name` (java.util.Map.Entry); the caller owns `*name`, its name there.
 */
Source *search_class(Search *search, const char *class_name, char **name, GError **error);
