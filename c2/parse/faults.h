// The exceptions that bytecodes throw by themselves, as compiled code makes them at a site that has thrown before.
#pragma once

#include <cstdint>

#include "heap/object.h"
#include "runtime/code/trap_reason.h"

namespace minispot {
class JavaThread;
struct MethodBody;
}  // namespace minispot

namespace minispot::c2 {

// The comments give the two details that `make_fault` takes.
enum class Fault : uint8_t {
  NullPointer,
  DivideByZero,
  IndexOutOfBounds,  // index, length
  NegativeSize,      // length
  ClassCast,         // the object's Class, the wanted Class
  ArrayStore,        // the object's Class
};

TrapReason trap_reason_of(Fault fault);

struct FaultSite {
  Fault fault;
  uint32_t count = 0;
  const Ref* shared = nullptr;  // once it throws that exception, generated code reads it here
};

FaultSite& new_fault_site(const MethodBody& body, Fault fault);

// For generated code. With -XX:+OmitStackTraceInFastThrow, a site that throws often gets one shared exception of the
// right class, which has neither a message nor a trace.
Ref make_fault(JavaThread& thread, FaultSite& site, int32_t first, int32_t second);
// For generated code: throws, and leaves it to the unwinder to find the handler.
void throw_in_frame(JavaThread& thread, Ref exception);

}  // namespace minispot::c2
