/* The rows of known.h for Java agents. */
#pragma once

// clang-format off
#define VM_AGENT_CLASSES(X) \
    X(INSTRUMENTATION, "sun/instrument/InstrumentationImpl") \
    X(MODULE_EDITOR,   "jdk/internal/module/Modules") \
    X(MANIFEST,        "java/util/jar/Manifest") \
    X(JAR_ATTRIBUTES,  "java/util/jar/Attributes")

#define VM_AGENT_METHODS(X) \
    X(NEW_INSTRUMENTATION, INSTRUMENTATION, "<init>", "(JZZ)V") \
    X(START_AGENT,     INSTRUMENTATION, "loadClassAndStartAgent", \
                       "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)V") \
    X(TRANSFORM,       INSTRUMENTATION, "transform", \
                       "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;" \
                       "Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B") \
    X(MODULE_TRANSFORMED, MODULE_EDITOR, "transformedByAgent", "(Ljava/lang/Module;)V") \
    X(OPEN_JAR,        JAR_FILE,        "<init>",      "(Ljava/lang/String;Z)V") \
    X(JAR_MANIFEST,    JAR_FILE,        "getManifest", "()Ljava/util/jar/Manifest;") \
    X(MAIN_ATTRIBUTES, MANIFEST,        "getMainAttributes", "()Ljava/util/jar/Attributes;") \
    X(ATTRIBUTE_VALUE, JAR_ATTRIBUTES,  "getValue",    "(Ljava/lang/String;)Ljava/lang/String;")
// clang-format on
