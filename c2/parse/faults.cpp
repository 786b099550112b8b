#include "c2/parse/faults.h"

#include "base/flags.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/exceptions.h"
#include "runtime/memory/allocation.h"

namespace minispot::c2 {
namespace {

constexpr uint32_t kThrowsWithTrace = 5000;

struct FaultFacts {
  KnownClass exception;
  TrapReason reason;
};

constexpr FaultFacts kFaultFacts[] = {
    {KnownClass::NullPointerException, TrapReason::NullCheck},
    {KnownClass::ArithmeticException, TrapReason::DivideByZero},
    {KnownClass::ArrayIndexOutOfBoundsException, TrapReason::RangeCheck},
    {KnownClass::NegativeArraySizeException, TrapReason::RangeCheck},
    {KnownClass::ClassCastException, TrapReason::ClassCheck},
    {KnownClass::ArrayStoreException, TrapReason::ArrayCheck},
};

const FaultFacts& facts_of(Fault fault) { return kFaultFacts[static_cast<int>(fault)]; }

std::string message_of(Fault fault, int32_t first, int32_t second) {
  switch (fault) {
    case Fault::DivideByZero: return "/ by zero";
    case Fault::IndexOutOfBounds: return index_out_of_bounds_message(first, second);
    case Fault::NegativeSize: return std::to_string(first);
    case Fault::ClassCast: return class_cast_message(*from_low_address<Class>(first), *from_low_address<Class>(second));
    case Fault::ArrayStore: return from_low_address<Class>(first)->java_name();
    default: return {};
  }
}

// No constructor has run on it, which is what makes Throwable treat its trace as empty and fixed.
const Ref* shared_exception(JavaThread& thread, Fault fault) {
  static std::atomic<Ref*> slots[std::size(kFaultFacts)];
  std::atomic<Ref*>& slot = slots[static_cast<int>(fault)];
  if (slot == nullptr) {
    Class* klass = known_class(facts_of(fault).exception);
    slot = klass->loader->roots.add(new_instance(thread, klass));
  }
  return slot;
}

}  // namespace

TrapReason trap_reason_of(Fault fault) { return facts_of(fault).reason; }

FaultSite& new_fault_site(const MethodBody& body, Fault fault) {
  return *body.edition->owner->arena.make<FaultSite>(fault);
}

Ref make_fault(JavaThread& thread, FaultSite& site, int32_t first, int32_t second) {
  if (site.count == kThrowsWithTrace) return *(site.shared = shared_exception(thread, site.fault));
  Object* exception = new_throwable(thread, facts_of(site.fault).exception, message_of(site.fault, first, second));
  const bool may_share = flags.OmitStackTraceInFastThrow && site.fault != Fault::NegativeSize;
  if (may_share) site.count = std::min(site.count + 1, kThrowsWithTrace);
  return encode(exception);
}

void throw_in_frame(JavaThread& thread, Ref exception) { throw_object(thread, decode(exception)); }

}  // namespace minispot::c2
