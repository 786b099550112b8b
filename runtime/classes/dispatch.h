// Selects the method that a virtual or interface call runs (JVMS 5.4.6).
//
// A class's vtable holds the methods that classes declare. Calls of a method that an interface declares go through a
// hash table in the receiver's class, filled as calls miss. Generated code probes it once:
//
//     entry = klass->itable[selector->hash & klass->itable_mask]     (read the mask first: the table only grows)
//     target = entry.selector == selector ? entry.target : lookup_interface_target(klass, selector)
#pragma once

#include <cstdint>

namespace minispot {

class JavaThread;
struct Class;
struct Method;

// An interface's method, as named through a class or interface. There is one Selector for each such pair.
struct Selector {
  uint32_t hash;
  Class* named;  // a receiver must be an instance of this
  Method* method;
  Selector* next;                   // in `named`
  Method* for_strangers = nullptr;  // the Thrower that all other receivers get, once one has come
};

// Written as one word. Both halves are 32-bit addresses. A colliding entry sits in the next free slot, and a free
// slot is all zero, so a stub may go on probing.
struct alignas(8) ItableEntry {
  uint32_t selector;
  uint32_t target;
};

// The table that every class starts with.
ItableEntry* empty_itable();
Selector* selector_for(Class& named, Method& method);

// Never reaches a safepoint and never fails. If the call must throw, the result is a method that does: it is abstract,
// or of kind MethodKind::Thrower.
Method* lookup_interface_target(Class* receiver, Selector* selector);

// The target of a virtual or interface call of `method` on an instance of `receiver`, by the same rules.
// `receiver` is a subtype of the method's class.
Method* select_method(Class& receiver, Method& method);

// What the entry of an abstract or Thrower method does. `receiver` is null if the method is static.
[[noreturn]] void throw_uncallable(JavaThread& thread, Method& method, Class* receiver);
[[noreturn]] void throw_not_implemented(JavaThread& thread, const Class& receiver, const Class& interface);

}  // namespace minispot
