#include "runtime/tunings.h"
#include <glib.h>

// clang-format off
static const char *const tunings[] = {
    "-server", "-client", "-Xint", "-Xmixed", "-Xcomp", "-Xbatch", "-Xdebug", "-Xnoclassgc",
    "--illegal-access=*", "-XX:SharedArchiveFile=*",
    "-XX:?TieredCompilation", "-XX:TieredStopAtLevel=*", "-XX:CICompilerCount=*",
    "-XX:CompileThreshold=*", "-XX:ReservedCodeCacheSize=*", "-XX:?OmitStackTraceInFastThrow",
    "-XX:-UseSerialGC", "-XX:-UseParallelGC", "-XX:-UseG1GC", "-XX:-UseZGC",
    "-XX:-UseShenandoahGC", "-XX:ConcGCThreads=*", "-XX:MinRAMPercentage=*",
    "-XX:MinHeapFreeRatio=*", "-XX:MaxHeapFreeRatio=*",
    "-XX:?DoEscapeAnalysis", "-XX:?EliminateAllocations", "-XX:?EliminateLocks",
    "-XX:?UseCompressedOops", "-XX:?AlwaysPreTouch",
    "-XX:?UseCompressedClassPointers", "-XX:CompressedClassSpaceSize=*", "-XX:?UseBiasedLocking",
    "-XX:?UseLargePages", "-XX:?UseTransparentHugePages", "-XX:?UseNUMA", "-XX:?ResizeTLAB",
    "-XX:TLABSize=*", "-XX:TargetSurvivorRatio=*", "-XX:GCTimeRatio=*", "-XX:?UseAdaptiveSizePolicy",
    "-XX:?UseGCOverheadLimit", "-XX:?ParallelRefProcEnabled", "-XX:SoftRefLRUPolicyMSPerMB=*",
    "-XX:?ExplicitGCInvokesConcurrent", "-XX:InitiatingHeapOccupancyPercent=*",
    "-XX:G1HeapRegionSize=*", "-XX:G1ReservePercent=*", "-XX:G1NewSizePercent=*",
    "-XX:G1MaxNewSizePercent=*", "-XX:G1HeapWastePercent=*", "-XX:StringTableSize=*",
    "-XX:InitialCodeCacheSize=*", "-XX:?UseCodeCacheFlushing", "-XX:?SegmentedCodeCache",
    "-XX:MaxInlineSize=*", "-XX:MaxInlineLevel=*", "-XX:FreqInlineSize=*", "-XX:?OptimizeStringConcat",
    "-XX:?PerfDisableSharedMem", "-XX:?DebugNonSafepoints", "-XX:ErrorFile=*",
    "-XX:?UnlockExperimentalVMOptions", "-XX:?UnlockDiagnosticVMOptions",
};
// clang-format on

const char *vm_after_option_name(const char *name, const char *text)
{
    for (; *name && *name != '*'; name++, text++)
        if (*name == '?' ? *text != '+' && *text != '-' : *text != *name)
            return NULL;
    return text;
}

bool vm_is_tuning(const char *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tunings); i++) {
        const char *rest = vm_after_option_name(tunings[i], option);
        if (rest && (!*rest || g_str_has_suffix(tunings[i], "*")))
            return true;
    }
    return false;
}
