// The JDK's libraries import these, and do not load without them. No call reaches one: the VM binds the native methods
// that would make it, since they are generated code or their parameters differ between releases.
#include "base/check.h"
#include "jdk/native_adapter.h"

#define MINISPOT_SUPERSEDED(name) \
  C_EXPORT void JVM_##name() { ::minispot::fatal("JVM_" #name " is not for native code to call"); }

MINISPOT_SUPERSEDED(CallStackWalk)
MINISPOT_SUPERSEDED(CreateThreadSnapshot)
MINISPOT_SUPERSEDED(CurrentCarrierThread)
MINISPOT_SUPERSEDED(CurrentThread)
MINISPOT_SUPERSEDED(EnsureMaterializedForStackWalk_func)
MINISPOT_SUPERSEDED(InitStackTraceElementArray)
MINISPOT_SUPERSEDED(MoreStackWalk)
MINISPOT_SUPERSEDED(RegisterContinuationMethods)
MINISPOT_SUPERSEDED(ScopedValueCache)
MINISPOT_SUPERSEDED(SetCurrentThread)
MINISPOT_SUPERSEDED(SetScopedValueCache)
MINISPOT_SUPERSEDED(SetStackWalkContinuation)
MINISPOT_SUPERSEDED(Sleep)
MINISPOT_SUPERSEDED(SleepNanos)
MINISPOT_SUPERSEDED(VirtualThreadDisableSuspend)
MINISPOT_SUPERSEDED(VirtualThreadEnd)
MINISPOT_SUPERSEDED(VirtualThreadHideFrames)
MINISPOT_SUPERSEDED(VirtualThreadMount)
MINISPOT_SUPERSEDED(VirtualThreadStart)
MINISPOT_SUPERSEDED(VirtualThreadUnmount)

#undef MINISPOT_SUPERSEDED
