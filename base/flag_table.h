// Every -XX flag: its type, name, default and meaning. Names and meanings are HotSpot's wherever it has the flag.
#pragma once

// Types: bool; int64_t; double; ByteSize (takes k, m, g); std::string; StringList (each use adds to the list).
// clang-format off
#define MINISPOT_FLAGS(FLAG) \
  /* Mode */ \
  FLAG(bool, UseCompiler, true, "Compile hot methods; -Xint turns this off") \
  FLAG(bool, UseInterpreter, true, "Interpret a method until it is hot; -Xcomp turns this off") \
  FLAG(bool, BackgroundCompilation, true, "Keep running while a method compiles; -Xbatch turns this off") \
  FLAG(bool, TieredCompilation, true, "Use C1 before C2") \
  FLAG(int64_t, TieredStopAtLevel, 4, "The highest tier to use") \
  FLAG(bool, NeverActAsServerClassMachine, false, "Compile with C1 alone; -client turns this on") \
  FLAG(int64_t, CICompilerCount, 0, "The most compiler threads, a third of them C1's; by default it follows the processors") \
  /* When to compile */ \
  FLAG(int64_t, Tier3InvocationThreshold, 200, "Calls after which C1 compiles a method") \
  FLAG(int64_t, Tier3MinInvocationThreshold, 100, "Calls needed before Tier3CompileThreshold applies") \
  FLAG(int64_t, Tier3CompileThreshold, 2000, "Calls plus back edges after which C1 compiles a method") \
  FLAG(int64_t, Tier3BackEdgeThreshold, 60000, "Back edges after which C1 compiles a running loop") \
  FLAG(int64_t, Tier4InvocationThreshold, 5000, "Profiled calls after which C2 compiles a method") \
  FLAG(int64_t, Tier4MinInvocationThreshold, 600, "Profiled calls needed before Tier4CompileThreshold applies") \
  FLAG(int64_t, Tier4CompileThreshold, 15000, "Profiled calls plus back edges after which C2 compiles a method") \
  FLAG(int64_t, Tier4BackEdgeThreshold, 40000, "Profiled back edges after which C2 compiles a running loop") \
  FLAG(double, CompileThresholdScaling, 1.0, "Multiplies every threshold") \
  FLAG(bool, UseOnStackReplacement, true, "Move a running loop into compiled code") \
  FLAG(int64_t, CompileThreshold, 10000, "Without tiering: calls plus back edges after which a method is compiled") \
  FLAG(int64_t, OnStackReplacePercentage, 140, "Without tiering: sets the threshold for compiling a running loop") \
  FLAG(int64_t, InterpreterProfilePercentage, 33, "Without tiering: the share of CompileThreshold before profiling") \
  FLAG(bool, UseCounterDecay, true, "Without tiering: halve call counts as time passes") \
  FLAG(int64_t, CounterHalfLifeTime, 30, "Seconds in which call counts halve") \
  FLAG(bool, UseSampling, false, "Find hot methods by sampling the stacks instead of counting") \
  /* What to compile */ \
  FLAG(StringList, CompileCommand, {}, "exclude, compileonly, inline, dontinline, blackhole, print and others, with a method pattern") \
  FLAG(std::string, CompileCommandFile, {}, "A file of compile commands, one on each line") \
  FLAG(std::string, CompilerDirectivesFile, {}, "A file of compiler directives, in JSON") \
  FLAG(StringList, CompileOnly, {}, "Compile only these methods") \
  FLAG(ByteSize, ReservedCodeCacheSize, 240 * kMiB, "The most memory for generated code") \
  /* Optimizations */ \
  FLAG(bool, Inline, true, "Inline calls") \
  FLAG(int64_t, MaxInlineSize, 35, "The most bytecodes to inline at a call that is not hot") \
  FLAG(int64_t, FreqInlineSize, 325, "The most bytecodes to inline at a hot call") \
  FLAG(int64_t, InlineSmallCode, 2500, "Do not inline a method whose compiled code is larger than this") \
  FLAG(int64_t, MaxInlineLevel, 40, "The deepest nest of inlined calls") \
  FLAG(bool, DoEscapeAnalysis, true, "Find the objects that do not escape") \
  FLAG(bool, PartialEscapeAnalysis, true, "Allocate an object only on the paths where it escapes") \
  FLAG(bool, EliminateAllocations, true, "Replace an object that does not escape by its fields") \
  FLAG(int64_t, EliminateAllocationArraySizeLimit, 64, "The longest array to replace by its elements") \
  FLAG(bool, EliminateLocks, true, "Remove and merge locks") \
  FLAG(bool, UseStackAllocation, true, "Keep an object that outlives no frame off the heap") \
  FLAG(bool, RangeCheckElimination, true, "Move range checks out of loops") \
  FLAG(bool, UseSuperWord, true, "Turn loops into vector instructions") \
  FLAG(bool, ImplicitNullChecks, true, "Let a memory access be its own null check") \
  FLAG(int64_t, UseAVX, 3, "The highest AVX version to use, if the processor has it") \
  FLAG(bool, OmitStackTraceInFastThrow, true, "Let hot implicit exceptions in C2 code go without a trace") \
  FLAG(StringList, DisablePass, {}, "Turn off the compiler pass of this name") \
  /* Memory and threads */ \
  FLAG(ByteSize, MaxHeapSize, 0, "The heap's limit (-Xmx); 0 leaves it to MaxRAMPercentage") \
  FLAG(ByteSize, MaxRAM, 0, "The memory to assume; 0 asks the system and the container") \
  FLAG(double, MaxRAMPercentage, 25.0, "The share of the memory that is the heap's limit, without -Xmx") \
  FLAG(double, MinRAMPercentage, 50.0, "The same, where this share of the memory is under 125 MB") \
  FLAG(double, InitialRAMPercentage, 0.0, "The share of the memory that is the heap's first size, without -Xms") \
  FLAG(int64_t, MaxRAMFraction, 0, "MaxRAMPercentage as a divisor: 4 means a quarter") \
  FLAG(int64_t, MinRAMFraction, 0, "MinRAMPercentage as a divisor") \
  FLAG(int64_t, InitialRAMFraction, 0, "InitialRAMPercentage as a divisor") \
  FLAG(bool, UseContainerSupport, true, "Keep within the memory and the processors of the process's cgroup") \
  FLAG(ByteSize, InitialHeapSize, 0, "The heap's first size (-Xms); 0 lets the collector choose") \
  FLAG(ByteSize, NewSize, 0, "The young generation's size (-Xmn); 0 lets the collector choose") \
  FLAG(int64_t, MinHeapFreeRatio, 0, "The least percentage of the old space that a full collection leaves free (-Xminf)") \
  FLAG(int64_t, MaxHeapFreeRatio, 100, "The largest such percentage (-Xmaxf)") \
  FLAG(std::string, AllocateHeapAt, {}, "Keep the heap in a temporary file in this folder") \
  FLAG(ByteSize, MaxDirectMemorySize, 0, "The limit for direct buffers; unless it is given, the heap's limit") \
  FLAG(ByteSize, MaxMetaspaceSize, 0, "The most memory for classes; 0 means all that the VM can address") \
  FLAG(ByteSize, MetaspaceSize, 48 * kMiB, "The memory for classes at which the first collection looks for dead ones") \
  FLAG(int64_t, ThreadStackSize, 1024, "A thread's stack, in kilobytes (-Xss)") \
  FLAG(bool, ExitOnOutOfMemoryError, false, "End the process with code 3 where the VM would throw OutOfMemoryError") \
  FLAG(StringList, OnOutOfMemoryError, {}, "Shell commands, with ; between them, to run at the first such error; %p is the process's id") \
  FLAG(bool, CrashOnOutOfMemoryError, false, "End the process as a crash does where the VM would throw OutOfMemoryError") \
  FLAG(int64_t, MaxGCPauseMillis, 10, "The goal for a pause of the collector, in milliseconds") \
  FLAG(int64_t, ParallelGCThreads, 0, "The most threads in a young collection; 0 means one for each processor") \
  FLAG(int64_t, SoftRefLRUPolicyMSPerMB, 1000, "Milliseconds that an unused soft reference lasts for each free megabyte") \
  FLAG(int64_t, AutoBoxCacheMax, 128, "The largest int that Integer.valueOf caches, if it is given") \
  FLAG(bool, CompactStrings, true, "Store a string of Latin-1 characters with one byte for each") \
  FLAG(bool, DisableExplicitGC, false, "Ignore System.gc()") \
  FLAG(int64_t, ActiveProcessorCount, 0, "The number of processors to use and to report; 0 asks the system") \
  /* The process */ \
  FLAG(bool, ReduceSignalUsage, false, "Leave SIGHUP, SIGINT, SIGQUIT and SIGTERM alone (-Xrs)") \
  FLAG(bool, MaxFDLimit, true, "Raise the limit of open files as far as the system allows") \
  FLAG(bool, CreateCoredumpOnCrash, true, "End a crash with SIGABRT, which may dump core, and not with the code 1") \
  FLAG(StringList, OnError, {}, "Shell commands, with ; between them, to run after a crash's report; %p is the process's id") \
  FLAG(std::string, ErrorFile, {}, "A file that gets a copy of a crash's report; %p is the process's id") \
  FLAG(bool, CriticalJNINatives, false, "Call a native method's JavaCritical_ function, if its library has one") \
  FLAG(bool, CheckJNICalls, false, "Check how native code uses JNI (-Xcheck:jni)") \
  /* Tools */ \
  FLAG(bool, DisableAttachMechanism, false, "Let no tool attach, as jcmd and jstack do") \
  FLAG(bool, StartAttachListener, false, "Open the socket for tools at the start, and not when one asks") \
  FLAG(bool, EnableDynamicAgentLoading, true, "Let a tool load an agent into the running VM") \
  FLAG(bool, ManagementServer, false, "Start the JMX agent; any com.sun.management property turns this on") \
  FLAG(bool, UsePerfData, true, "Keep the counters that jps and jstat read") \
  FLAG(bool, PerfDisableSharedMem, false, "Keep those counters out of /tmp, so that only the VM itself can read them") \
  FLAG(bool, HeapDumpOnOutOfMemoryError, false, "Dump the heap when the VM first runs out of memory") \
  FLAG(bool, HeapDumpBeforeFullGC, false, "Dump the heap before each full collection") \
  FLAG(bool, HeapDumpAfterFullGC, false, "Dump the heap after each full collection") \
  FLAG(std::string, HeapDumpPath, {}, "The file or the folder for those dumps; by default java_pidPID.hprof") \
  FLAG(int64_t, HeapDumpGzipLevel, 0, "Compress those dumps, from 1 (fastest) to 9; 0 does not") \
  FLAG(bool, PrintClassHistogram, false, "On SIGQUIT, also count the live objects of each class") \
  FLAG(bool, PrintConcurrentLocks, false, "On SIGQUIT, also list the java.util.concurrent locks that each thread holds") \
  /* Classes and exceptions */ \
  FLAG(bool, BytecodeVerificationRemote, true, "Verify the classes of all loaders but the boot loader") \
  FLAG(bool, BytecodeVerificationLocal, false, "Verify the boot loader's classes") \
  FLAG(bool, Finalization, true, "Run finalize() methods (--finalization)") \
  FLAG(bool, EnablePreview, false, "Accept classes that use preview features (--enable-preview)") \
  FLAG(bool, EnableContended, true, "Pad the fields and classes that are marked @Contended") \
  FLAG(bool, RelaxAccessControlCheck, false, "Let classes of one loader and protection domain use each other's private members") \
  FLAG(bool, RestrictContended, true, "Honour @Contended only in the JDK's own classes") \
  FLAG(int64_t, ContendedPaddingWidth, 128, "The bytes of padding for @Contended") \
  FLAG(bool, ShowCodeDetailsInExceptionMessages, true, "Say what was null in a NullPointerException") \
  FLAG(int64_t, MaxJavaStackTraceDepth, 1024, "The most frames in an exception's stack trace") \
  FLAG(bool, ShowHiddenFrames, false, "Show the frames of lambdas and method handles in stack traces") \
  /* The boot image */ \
  FLAG(bool, UseSharedSpaces, true, "Start from the boot image if it suits the options; -Xshare:off turns this off") \
  FLAG(bool, RequireSharedSpaces, false, "Fail unless the boot image can be used (-Xshare:on)") \
  FLAG(bool, DumpSharedSpaces, false, "Make the boot image, and exit (-Xshare:dump)") \
  FLAG(std::string, BootImage, {}, "The boot image to use or to make, in place of the usual ones") \
  FLAG(std::string, BootImageListOutput, {}, "At exit, list the JDK's classes and methods that ran in this file") \
  /* The application cache */ \
  FLAG(bool, AutoCache, false, "Use the program's cache in the user's cache folder, and fill it after the exit") \
  FLAG(ByteSize, AutoCacheSize, 1 * kGiB, "The most space that the caches of AutoCache may take") \
  FLAG(std::string, AOTCache, {}, "Start from this application cache") \
  FLAG(std::string, AOTCacheOutput, {}, "At exit, write the application cache to this file") \
  FLAG(bool, AOTCompileAll, false, "With AOTCacheOutput: compile the whole class path, and run nothing") \
  /* Stress */ \
  FLAG(bool, DeoptimizeALot, false, "Deoptimize compiled frames at safepoints, as often as StressInterval says") \
  FLAG(bool, ScavengeALot, false, "Collect the young generation as often as StressInterval says") \
  FLAG(bool, MarkALot, false, "Do that too, and mark and evacuate the old space by turns") \
  FLAG(bool, FullGCALot, false, "Collect the whole heap as often as StressInterval says") \
  FLAG(int64_t, MallocMaxTestWords, 0, "Let Unsafe's allocations fail once they add up to this many words; 0 means never") \
  FLAG(bool, VerifyHeap, false, "Check the heap before and after each collection") \
  FLAG(bool, VerifyBeforeGC, false, "Check it before each collection") \
  FLAG(bool, VerifyAfterGC, false, "Check it after each collection") \
  FLAG(bool, VerifyDuringStartup, false, "Check it once the VM has started") \
  FLAG(bool, VerifyIR, false, "Check the graph after each pass, and each register allocation") \
  FLAG(int64_t, StressSeed, 0, "Seeds the random choices of the stress flags") \
  FLAG(int64_t, StressInterval, 1000, "A stress flag acts on average once in this many chances; 1 means always") \
  /* Logs */ \
  FLAG(bool, PrintCompilation, false, "Print a line for each compilation") \
  FLAG(bool, PrintTieredEvents, false, "Print each request for a compilation, with the counts and the queues at that time") \
  FLAG(bool, PrintInlining, false, "Print each call, and why it was or was not inlined") \
  FLAG(bool, PrintEscapeAnalysis, false, "Print each allocation, and the use that makes it escape") \
  FLAG(bool, PrintEliminateAllocations, false, "Print the allocations that were removed or moved") \
  FLAG(bool, PrintEliminateLocks, false, "Print the locks that were removed") \
  FLAG(bool, TraceDeoptimization, false, "Print each deoptimization, with its frames and rematerialized objects") \
  FLAG(bool, PrintIdeal, false, "Print C2's final graph") \
  FLAG(StringList, PrintIdealPhase, {}, "Print C2's graph after the pass of this name, or after all") \
  FLAG(bool, PrintOptoAssembly, false, "Print the LIR with its registers") \
  FLAG(bool, PrintAssembly, false, "Print the machine code of each compilation") \
  FLAG(bool, PrintInterpreter, false, "Print the machine code of the interpreter") \
  FLAG(bool, PrintStringTableStatistics, false, "Print at exit how full the table of interned strings is") \
  FLAG(bool, PrintCodeCache, false, "Print at exit how full the code cache is") \
  FLAG(bool, PrintCodeCacheOnCompilation, false, "Print that after each compilation") \
  FLAG(bool, PrintGC, false, "Print a line for each collection (-verbose:gc)") \
  FLAG(bool, PrintGCDetails, false, "-Xlog:gc*, into the file of -Xloggc if there is one") \
  FLAG(bool, TraceClassLoading, false, "Print a line for each class loaded (-verbose:class)") \
  FLAG(bool, PrintFlagsFinal, false, "Print every flag's value") \
  FLAG(bool, PrintFlagsInitial, false, "Print every flag's default, and exit") \
  FLAG(bool, PrintCommandLineFlags, false, "Print on one line the flags that differ from their defaults") \
  FLAG(bool, PrintVMOptions, false, "Print each -XX option that was given") \
  FLAG(bool, DisplayVMOutputToStderr, false, "Print what these flags print on standard error; -Xlog keeps its own outputs") \
  FLAG(bool, DisplayVMOutputToStdout, false, "Print warnings on standard output") \
  FLAG(bool, PrintWarnings, true, "Print the VM's warnings, on standard error") \
  FLAG(bool, CITime, false, "Print at exit how long the compilers took") \
  FLAG(bool, LogCompilation, false, "Write compilations and deoptimizations to LogFile, in HotSpot's XML") \
  FLAG(std::string, LogFile, {}, "The file of LogCompilation; by default hotspot_pidPID.log") \
  FLAG(std::string, EventLog, {}, "Write all events to this file, as JSON lines") \
  FLAG(bool, EventLogListings, true, "Put graphs, machine code and bytecode in the event log") \
  FLAG(bool, EventLogSamples, true, "Put samples of processor time and of allocated bytes in the event log") \
  FLAG(bool, PerfMap, false, "Name generated code for perf, in /tmp/perf-PID.map") \
  /* The command line */ \
  FLAG(bool, UnlockDiagnosticVMOptions, false, "Accepted; no flag needs it") \
  FLAG(bool, UnlockExperimentalVMOptions, false, "Accepted; no flag needs it") \
  FLAG(bool, IgnoreUnrecognizedVMOptions, false, "Ignore unknown flags")

// Flags of HotSpot's that libraries and scripts ask about, and that have one value here, whatever the options say.
#define MINISPOT_FIXED_FLAGS(FLAG) \
  FLAG(bool, UseCompressedOops, true) \
  FLAG(bool, UseCompressedClassPointers, true) \
  FLAG(int64_t, ObjectAlignmentInBytes, 8) \
  FLAG(bool, UseSerialGC, true) \
  FLAG(bool, UseParallelGC, false) \
  FLAG(bool, UseG1GC, false) \
  FLAG(bool, UseZGC, false) \
  FLAG(bool, UseShenandoahGC, false)
// clang-format on
