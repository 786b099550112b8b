#include "vm/hotspot_flags.h"

#include <fnmatch.h>

#include <algorithm>
#include <span>

#include "base/flags.h"
#include "base/warning.h"
#include "vm/flag_values.h"
#include "vm/option_parser.h"

namespace minispot {
namespace {

// clang-format off
// Turning one of these off asks for nothing. Where a `-` comes first, it is the other way round.
constexpr const char* kFlagsThatWarn[] = {
    // Errors
    "ErrorFileToStdout", "ErrorLog*", "ShowMessageBoxOnError",
    "SuppressFatalErrorMessage", "ExtensiveErrorReports", "AbortVMOn*", "SelfDestructTimer", "SafepointTimeout",
    "-Dump*MappingsInCore", "GCTimeLimit", "GCHeapFreeLimit", "UseGCOverheadLimit",
    // Limits and places
    "CompressedClassSpaceSize", "ErgoHeapSizeLimit", "MaxJNILocalCapacity", "Stack*Pages", "UseEpsilonGC",
    "AlwaysPreTouch",
    // Behaviour
    "-ClassUnloading", "-StackTraceInThrowable", "-RegisterFinalizersAtInit", "-RestrictReservedStack",
    "AllowParallelDefineClass", "AlwaysLockClassLoader", "AllowUserSignalHandlers",
    "-UseSignalChaining", "IgnoreEmptyClassPaths", "PreserveAllAnnotations",
    "DiagnoseSyncOnValueBasedClasses", "hashCode", "CompilerDirectivesIgnoreCompileCommands", "CompilerDirectivesPrint",
    "*JVMCI*", "WhiteBoxAPI", "-FilterSpuriousWakeups", "UnguardOnExecutionViolation",
    "DisablePrimordialThreadGuardPages", "-LoadExecStackDllInVMThread",
    "MetaspaceGuardAllocations", "HandshakeTimeout", "UseGraalJIT", "-VMContinuations", "ShowCarrierFrames",
    "-DoJVMTIVirtualThreadTransitions", "MallocLimit", "AlwaysPreTouchStacks", "EnableWaitForParallelLoad",
    "AllowRedefinitionToAddDeleteMethods", "EagerXrunInit",
    // Checks, tools and logs
    "Verify*", "Verify*GC*", "VerifyBeforeExit", "VerifyMethodHandles", "VerifyRememberedSets", "VerifySharedSpaces",
    "VerifyStringTableAtExit", "G1Verify*", "ShenandoahVerify*", "ZVerify*",
    "NativeMemoryTracking", "PerfDataSave*", "DumpPerfMapAtExit", "DumpLoadedClassList", "ArchiveClassesAtExit",
    "DynamicDumpSharedSpaces", "ReplayDataFile", "InlineDataFile", "UseOprofile", "BCEATraceLevel", "PauseAt*",
    "*DTrace*", "PrintFlagsRanges", "PrintExtendedThreadInfo",
    "PrintCode*", "PrintIntrinsics", "PrintMethod*", "Print*NMethods", "PrintShared*", "PrintStubCode",
    "Print*Handlers", "PrintBootstrap", "PrintCompilation2", "PrintTouchedMethodsAtExit", "TraceSpilling",
    "Print*Statistics*", "CIPrint*", "TraceCompilerThreads", "TraceJVMTI", "TraceTypeProfile", "LogTouchedMethods",
    "LogVMOutput", "LogClassLoadingCauseFor", "PrintMemoryMapAtExit", "PrintVMInfoAtExit", "ReplayCompiles",
    "AOTPrintTrainingInfo", "AOTVerifyTrainingData", "FullGCHeapDumpLimit",
};

constexpr const char* kTuningFlags[] = {
    // Collectors
    "UseSerialGC", "UseParallelGC", "UseParallelOldGC", "UseG1GC", "UseZGC", "UseShenandoahGC", "G1*", "Shenandoah*",
    "Epsilon*", "ZAllocationSpikeTolerance", "ZCollectionInterval", "ZFragmentationLimit", "ZMarkStackSpaceLimit",
    "ZProactive", "ZStatisticsInterval", "ZUncommit*", "ParallelGCBuffer*", "ParallelOld*", "ParallelRefProc*", "ParGC*",
    "ConcGCThreads", "UseDynamicNumberOfGCThreads", "HeapSizePerGCThread", "MaxGCMinorPauseMillis", "GCTimeRatio",
    "GCPauseIntervalMillis", "GCLocker*", "GCDrainStackTargetSize", "InitiatingHeapOccupancyPercent", "NewRatio",
    "MaxNewSize", "OldSize", "*SurvivorRatio", "*TenuringThreshold", "AlwaysTenure", "NeverTenure",
    "PretenureSizeThreshold", "MinHeapSize", "MinHeapDeltaBytes", "SoftMaxHeapSize", "ShrinkHeapInSteps",
    "AggressiveHeap", "*Adaptive*", "*GenerationSize*", "*TLAB*", "*PLAB*", "MarkStackSize*", "MarkSweep*",
    "*MaximumCompaction*", "ExplicitGCInvokesConcurrent", "ScavengeBeforeFullGC", "ClassUnloadingWithConcurrentMark",
    "RefDiscoveryPolicy", "ReferencesPerThread", "*StringDeduplication*", "WorkStealing*", "UseCondCardMark",
    "DeferInitialCardMark", "BaseFootPrintEstimate", "ThresholdTolerance", "NewSizeThreadIncrease",
    "PSChunkLargeArrays", "ProcessDistributionStride", "QueuedAllocationWarningCount", "InjectGCWorkerCreationFailure",
    "ZStressRelocateInPlace", "*Padding", "ZGenerational", "ZCollectionInterval*", "ZYoung*", "ZOld*", "GCCardSizeInBytes",
    "ZAsyncUnmappingLimit", "ZBufferStoreBarriers", "ZIndexDistributorStrategy", "Z*MediumPage*",
    // Memory
    "MetaspaceReclaimPolicy", "*MetaspaceFreeRatio", "*MetaspaceExpansion", "UseCompressedOops",
    "UseCompressedClassPointers", "ObjectAlignmentInBytes", "HeapBaseMinAddress", "UseEmptySlotsInSupers",
    "*LargePage*", "UseTransparentHugePages", "UseHugeTLBFS", "UseSHM", "THPStackMitigation", "*NUMA*",
    "PreTouchParallelChunkSize", "TrimNativeHeapInterval", "AllocatePrefetch*", "AllocateInstancePrefetchLines",
    "Prefetch*", "InitialCodeCacheSize", "CodeCache*", "*CodeHeapSize", "SegmentedCodeCache", "UseCodeCacheFlushing",
    "UseCodeAging", "MethodFlushing", "NmethodSweepActivity", "StartAggressiveSweepingAt", "SweeperThreshold",
    "StringTableSize", "SymbolTableSize", "SharedArchiveFile", "SharedBaseAddress", "*SharedClassListFile",
    "SharedArchiveConfigFile", "SharedSymbolTableBucketSize", "ArchiveRelocationMode", "ArrayAllocatorMallocLimit",
    "HeapSearchSteps", "MetaspaceHandleDeallocations", "MinPassesBeforeFlush", "DynamicallyResizeSystemDictionaries",
    "AutoCreateSharedArchive", "AlwaysActAsServerClassMachine", "UseContainerCpuShares",
    "PreferContainerQuotaForCPUCount", "UseCompactObjectHeaders", "AOTClassLinking", "AOTMode", "AOTConfiguration", "AOT*Caching",
    "AOTCacheParallelRelocation", "AOTCodeMaxSize", "AOTCompileEagerly", "AOTInvokeDynamicLinking", "AOTRe*Training",
    "UseMadvPopulateWrite",
    // Compilers
    "CICompilerCountPerCPU", "*NumberOfCompilerThreads", "CompilationMode", "Tier0*", "Tier2*", "Tier3Delay*",
    "Tier*NotifyFreqLog", "Tier*LoadFeedback", "TieredCompileTaskTimeout", "TieredRateUpdate*", "C1*", "Inline*Natives",
    "InlineArrayCopy", "InlineObject*", "InlineUnsafeOps", "InlineSynchronizedMethods", "InlineFrequencyCount",
    "InlineReflectionGetCallerClass", "*IncrementalInline*", "MaxRecursiveInlineLevel", "UseInlineCaches",
    "UseOnlyInlinedBimorphic", "ClipInlining", "UseBimorphicInlining", "MinInliningThreshold",
    "LiveNodeCountInliningCutoff", "MaxTrivialSize", "*TypeProfile*", "Profile*", "UseTypeSpeculation",
    "UseSwitchProfiling", "PerBytecode*", "PerMethod*", "*Loop*", "PartialPeel*", "SplitIfBlocks",
    "ReassociateInvariants", "ConditionalMoveLimit", "UseCMoveUnconditionally", "*JumpTable*", "BlockLayout*", "Opto*",
    "Optimize*", "Reduce*Zeroing", "ReduceInitialCardMarks", "EliminateAutoBox", "EliminateNestedLocks",
    "EliminateAllocationFieldsLimit", "AggressiveUnboxing", "EscapeAnalysisTimeout", "EstimateArgEscape", "MaxBCEA*",
    "MultiArrayExpandLimit", "ArrayCopyLoadStoreMaxElem", "InitArrayShortSize", "MaxNodeLimit", "NodeLimitFudgeFactor",
    "DontCompileHugeMethods", "TrustFinalNonStaticFields", "FoldStableValues", "AlwaysAtomicAccesses",
    "AlwaysSafeConstructors", "ExpandSubTypeCheckAtParseTime", "UseVtableBasedCHA", "AliasLevel",
    "UseBootstrapCallInfo", "*SearchLimit", "ValueMapInitialSize", "MaxLabelRootDepth", "IdealizeClearArrayNode",
    "InlineCacheBufferSize", "InlineNIOCheckIndex", "UseInlineDepthForSpeculativeTypes", "HotMethodDetectionLimit",
    "IncreaseFirstTierCompileThresholdAt", "TieredOldPercentage", "TrackedInitializationLimit",
    "PreferInterpreterNativeStubs", "ForceUnreachable", "DeoptimizeNMethodBarriersALot", "UseNewCode*",
    "ArrayOperationPartialInlineSize", "InteriorEntryAlignment", "SpecTrapLimitExtraEntries", "TrapBased*Checks",
    "ScavengeRootsInCode", "RewriteBytecodes", "RewriteFrequentPairs", "StressCCP", "StressIGVN", "StressGCM",
    "StressLCM", "StressCodeAging", "StressLdcRewrite", "StressReflectiveCode", "RepeatCompilation", "SafepointALot",
    "HandshakeALot", "CompilerDirectivesLimit", "*InlineFrequencyRatio", "*SecondarySupers*", "CodeEntryAlignment",
    "AlwaysRecordEvolDependencies", "CaptureBailoutInformation", "DelayCompilerStubsGeneration", "DuplicateBackedge",
    "DeoptimizeOnAllocationException", "MergeStores", "ReduceAllocationMerges", "SkipTier2IfPossible",
    "StressIncrementalInlining", "StressMacroExpansion", "StressUnstableIfTraps", "UseStoreStoreForCtor",
    // Instructions and intrinsics
    "*Intrinsic*", "Special*", "*Vector*", "*SuperWord*", "AVX3Threshold", "UseSSE", "UseAES", "UseSHA", "UseCLMUL",
    "UseFMA", "UseBMI*", "Use*Instruction", "UseDivMod", "UseIncDec", "UseKNLSetting", "UseNewLongLShift",
    "UseStoreImmI16", "UseCpuAllocPath", "UseAddressNop", "UseUnaligned*", "UseXMM*", "UseXmm*", "UseFastStosb",
    "UseFPUForSpilling", "IntelJccErratumMitigation", "*RTM*", "UseAPX", "EnableX86ECoreOpts", "X86ICacheSync",
    // Threads and locks
    "*BiasedLocking*", "UseHeavyMonitors", "UseOptoBiasInlining", "AvgMonitorsPerThreadEstimate", "MonitorUnlinkBatch",
    "ForceTimeHighResolution", "*Deflation*", "*ThreadPriorit*", "JavaPriority*", "CompilerThreadStackSize",
    "VMThreadStackSize", "AdjustStackSizeForTLS", "GuaranteedSafepointInterval", "SafepointTimeoutDelay",
    "UseNotificationThread", "UseFastJNIAccessors", "UseFastUnorderedTimeStamps", "UseLinuxPosixThreadCPUClocks",
    "DontYieldALot", "TimerSlack", "LockingMode", "UseSystemMemoryBarrier", "UserThreadWaitAttemptsAtExit",
    "LightweightFastLockingSpins", "UseObjectMonitorTable", "UseThreadsLockThrottleLock", "SuspendRetry*",
    "ServiceThreadCleanupInterval", "*SuspendWaitFailure*",
    // True here anyway, or settings of what is absent
    "RestoreMXCSROnJNICalls", "AlwaysRestoreFPU", "PreserveFramePointer", "DebugNonSafepoints", "ErrorFileToStderr",
    "PerfData*", "DisplayVMOutput", "PrintHeapAtSIGBREAK", "PrintAssemblyOptions", "LogEvents*",
    "AsyncLogBufferSize", "SerializeVMOutput", "DebugInlinedCalls", "TimeLinearScan", "PerfAllowAtExitRegistration",
    "PerfBypassFileSystemCheck", "PerfMaxStringConstLength", "AllowArchivingWithJavaAgent",
    "RecordDynamicDumpInfo", "EnableThreadSMRStatistics",
    "ObjectCountCutOffPercent", "GCParallelVerificationEnabled", "ExecutingUnitTests", "FlightRecorder",
    "DumpReplayDataOnError", "ShowRegistersOnAssert", "JavaMonitorsInStackTrace", "ReplayIgnoreInitErrors",
    "ReplayReduce", "ReplaySuppressInitializers",
};
// clang-format on

const char* without_sign(const char* row) { return *row == '-' ? row + 1 : row; }

const char* row_for(std::span<const char* const> table, const std::string& name) {
  const auto row =
      std::ranges::find_if(table, [&](const char* each) { return fnmatch(without_sign(each), name.c_str(), 0) == 0; });
  return row != table.end() ? *row : nullptr;
}

// The types of these flags are unknown here, so only a value that looks like a number, and is no name, has to be one.
void check_unused_value(std::string_view name, std::string_view value, bool only_tunes) {
  if (name == "NativeMemoryTracking" && value != "off" && value != "summary" && value != "detail") {
    option_error("Syntax error, expecting -XX:NativeMemoryTracking=[off|summary|detail]");
  }
  const bool may_be_text = !only_tunes || name.ends_with("File") || name.ends_with("Path");
  const bool looks_like_number = !value.empty() && std::isdigit(static_cast<unsigned char>(value.front())) != 0;
  if (has_range(name)) {
    check_range(name, parse_flag_integer(name, value));
  } else if (!may_be_text && looks_like_number && !parse_size(value)) {
    parse_flag_real(name, value);
  }
}

std::string in_backquotes(std::span<const char* const> table) {
  std::string text;
  for (const char* row : table) text += fmt::format("{}`{}`", text.empty() ? "" : ", ", row);
  return text;
}

}  // namespace

bool accept_hotspot_flag(std::string_view name, std::string_view setting) {
  const char* row = row_for(kFlagsThatWarn, std::string(name));
  if (row == nullptr && row_for(kTuningFlags, std::string(name)) == nullptr) return false;
  const bool has_sign = !setting.starts_with(name);
  if (has_sign && setting.substr(1) != name) {
    option_error("Improperly specified VM option '{}': a flag takes a sign or a value, not both", setting.substr(1));
  }
  if (!has_sign && setting != name) check_unused_value(name, setting.substr(name.size() + 1), row == nullptr);
  unused_flags[std::string(name)] = has_sign ? (setting.starts_with('+') ? "true" : "false")
                                             : setting.substr(std::min(name.size() + 1, setting.size()));
  if (setting == "+PrintNMTStatistics") {
    warn("PrintNMTStatistics is disabled, because native memory tracking is not enabled, and minispot has none");
  } else if (row != nullptr && setting.starts_with('-') == (*row == '-'))
    warn_of_no_effect(fmt::format("-XX:{}", setting));
  return true;
}

void warn_of_no_effect(std::string_view option) { warn("{} has no effect", option); }

std::vector<std::string_view> hotspot_flag_names() {
  std::vector<std::string_view> names(std::begin(kTuningFlags), std::end(kTuningFlags));
  std::ranges::transform(kFlagsThatWarn, std::back_inserter(names), without_sign);
  return names;
}

std::string describe_hotspot_flags() {
  return fmt::format(
      "\nHotSpot's other flags are accepted, and change nothing. `*` stands for any text.\n\n"
      "These get a warning, unless they are turned off; a `-` means unless they are turned on: {}.\n\n"
      "These only tune, and are ignored in silence: {}.\n",
      in_backquotes(kFlagsThatWarn), in_backquotes(kTuningFlags));
}

}  // namespace minispot
