// Finds the field or method that a symbolic reference names (JVMS 5.4.3.2 to 5.4.3.4), and checks the right to use it.
#pragma once

#include <string>
#include <string_view>

#include "runtime/classes/constant_pool.h"
#include "runtime/classes/known_classes.h"

namespace minispot {

class JavaThread;
struct Field;

// These search the class, its superclasses and its interfaces. They check nothing, and give null for no match.
Field* lookup_field(Class& klass, std::string_view name, std::string_view descriptor);
Method* lookup_method(Class& klass, std::string_view name, std::string_view descriptor);

// Among the maximally specific methods of a class's superinterfaces: one with a body if there is one, and a second.
struct InheritedMethod {
  Method* method = nullptr;
  Method* rival = nullptr;

  std::string conflict_message() const;
};
InheritedMethod lookup_in_interfaces(const Class& klass, std::string_view name, std::string_view descriptor);

// A member as a bytecode or a MemberName names it.
struct MemberReference {
  Class* klass;
  std::string_view name;
  std::string_view descriptor;
  Class* accessor = nullptr;  // whose rights and loader count; null skips those checks
  bool constrains_loaders = true;
};

// Why a reference does not link. Such failures are expected, so they are values until someone throws them.
struct LinkError {
  KnownClass kind = KnownClass::LinkageError;
  std::string message;

  [[noreturn]] void raise(JavaThread& thread) const;
};

// Both may link classes and load nest hosts, so they can throw; the reference's own faults go to `error`.
// With a null thread they do neither, and fail where they would have to. They initialize nothing.
Field* link_field(JavaThread* thread, const MemberReference& reference, bool is_static, LinkError& error);
// Of a field of either kind, whoever may access it.
Field* link_field_of_handle(JavaThread& thread, const MemberReference& reference, LinkError& error);
// Fills `method`, `dispatch`, `vtable_offset`, `selector` and `required_receiver`. invokeBasic and linkTo* are found at
// any descriptor. For the other signature-polymorphic methods, `method` is the declared native.
bool link_call(JavaThread* thread, const MemberReference& reference, PoolUse use, CallLink& link, LinkError& error);

// How a virtual or interface call of `method`, named through the class `named`, is dispatched.
void set_dispatch(CallLink& link, Class& named, Method& method);

}  // namespace minispot
