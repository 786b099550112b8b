// HotSpot's common flags that mean nothing here, and that command lines may keep: the choice and tuning of its
// collectors, its memory areas, its diagnostics, and its compilers' finer settings.
#pragma once

#include <string_view>

namespace minispot {

// clang-format off
inline constexpr std::string_view kIgnoredFlags[] = {
    // Collectors
    "UseSerialGC", "UseParallelGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "UseEpsilonGC", "ParallelGCThreads",
    "ConcGCThreads", "MaxGCPauseMillis", "GCTimeRatio", "G1HeapRegionSize", "G1ReservePercent", "G1NewSizePercent",
    "G1MaxNewSizePercent", "InitiatingHeapOccupancyPercent", "NewRatio", "SurvivorRatio", "MaxNewSize",
    "MaxTenuringThreshold", "TargetSurvivorRatio", "MinHeapSize", "MinHeapFreeRatio", "MaxHeapFreeRatio",
    "UseAdaptiveSizePolicy", "AdaptiveSizePolicyWeight", "UseGCOverheadLimit", "ExplicitGCInvokesConcurrent",
    "ParallelRefProcEnabled", "UseStringDeduplication", "SoftRefLRUPolicyMSPerMB", "UseTLAB", "TLABSize", "ResizeTLAB",
    "UseDynamicNumberOfGCThreads", "G1HeapWastePercent", "G1MixedGCCountTarget", "G1MixedGCLiveThresholdPercent",
    "G1RSetUpdatingPauseTimePercent", "G1PeriodicGCInterval", "G1UseAdaptiveIHOP", "InitialTenuringThreshold", "OldSize",
    "SoftMaxHeapSize", "ScavengeBeforeFullGC", "ShrinkHeapInSteps", "ClassUnloading", "ShenandoahGCHeuristics",
    "ZCollectionInterval", "ZUncommitDelay",
    // Memory
    "MetaspaceSize", "CompressedClassSpaceSize", "UseCompressedOops", "UseCompressedClassPointers",
    "AlwaysPreTouch", "UseLargePages", "UseTransparentHugePages", "UseNUMA", "UseContainerSupport",
    "MinRAMPercentage", "InitialRAMPercentage", "InitialCodeCacheSize", "UseCodeCacheFlushing",
    "SegmentedCodeCache", "StringTableSize", "SharedArchiveFile", "AutoCreateSharedArchive",
    "LargePageSizeInBytes", "MinMetaspaceFreeRatio", "MaxMetaspaceFreeRatio", "MaxRAMFraction", "AlwaysActAsServerClassMachine",
    // Diagnostics
    "HeapDumpOnOutOfMemoryError", "HeapDumpPath", "ErrorFile", "CreateCoredumpOnCrash", "NativeMemoryTracking",
    "UsePerfData", "PerfDisableSharedMem", "DisableAttachMechanism", "PrintGCDetails", "PrintCommandLineFlags",
    "PrintVMOptions", "PrintWarnings", "DebugNonSafepoints", "PreserveFramePointer", "PrintAssemblyOptions",
    "LogVMOutput", "LogFile", "DisplayVMOutput", "ShowMessageBoxOnError", "SuppressFatalErrorMessage", "MaxFDLimit",
    "PrintClassHistogram", "PrintConcurrentLocks", "EnableDynamicAgentLoading", "GuaranteedSafepointInterval",
    // Compilers and locks
    "CICompilerCount", "UseBiasedLocking", "OptimizeStringConcat", "UseCountedLoopSafepoints", "LoopUnrollLimit",
    "LoopStripMiningIter", "MaxTrivialSize", "MaxRecursiveInlineLevel", "TypeProfileLevel", "TypeProfileWidth",
    "EliminateAutoBox", "DontCompileHugeMethods", "UseSSE",
    "UseThreadPriorities", "ThreadPriorityPolicy", "MaxNodeLimit", "NodeLimitFudgeFactor",
    "CompilerThreadStackSize", "VMThreadStackSize", "UseDynamicNumberOfCompilerThreads", "BiasedLockingStartupDelay",
};
// clang-format on

}  // namespace minispot
