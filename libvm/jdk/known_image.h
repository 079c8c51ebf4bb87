/* The rows of known.h for the boot image. */
#pragma once

// clang-format off
#define VM_IMAGE_CLASSES(X) \
    X(BUILTIN_LOADER,   "jdk/internal/loader/BuiltinClassLoader") \
    X(CLASS_LOADERS,    "jdk/internal/loader/ClassLoaders") \
    X(LOADER_MAPPER,    "jdk/internal/module/ModuleLoaderMap$Mapper") \
    X(ARCHIVED_LOADERS, "jdk/internal/loader/ArchivedClassLoaders") \
    X(ARCHIVED_LAYER,   "jdk/internal/module/ArchivedBootLayer") \
    X(LAUNCHER,         "sun/launcher/LauncherHelper") \
    X(JAR_FILE,         "java/util/jar/JarFile")

#define VM_IMAGE_FIELDS(X) \
    X(CLASS_LOADER,     loader_values,     "classLoaderValueMap", \
      "Ljava/util/concurrent/ConcurrentHashMap;", false) \
    X(BUILTIN_LOADER,   loader_class_path, "ucp", "Ljdk/internal/loader/URLClassPath;", false) \
    X(ARCHIVED_LOADERS, archived_loaders,  "archivedClassLoaders", \
      "Ljdk/internal/loader/ArchivedClassLoaders;", false) \
    X(ARCHIVED_LAYER,   archived_layer,    "archivedBootLayer", \
      "Ljdk/internal/module/ArchivedBootLayer;", false)

#define VM_IMAGE_METHODS(X) \
    X(FORMAT,        STRING,   "format", "(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;") \
    X(NEW_JAR,       JAR_FILE, "<init>", "(Ljava/lang/String;)V") \
    X(READ_MANIFEST, JAR_FILE, "getManifest", "()Ljava/util/jar/Manifest;")
// clang-format on
