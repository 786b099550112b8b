// The Java heap as a compiler sees it. Objects move while a compiler works, so it knows each by an index.
//
// profile_view.h has its view of profiles. It reads Class, Method and Field directly, links through the `peek_`
// functions of runtime/classes/resolution.h, and asks runtime/classes/hierarchy.h, noting each answer as an assumption.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/basic_type.h"
#include "heap/object.h"

namespace minispot {

struct Edition;
struct Field;
struct Method;
struct MethodBody;

// Two constants of one HeapView are the same object exactly if they are equal.
struct ObjectConstant {
  uint32_t index = 0;  // 0 is null

  bool is_null() const { return index == 0; }
  bool operator==(const ObjectConstant&) const = default;
};

// A value read from the heap.
struct Constant {
  BasicType type = BasicType::Int;  // a stack type
  int64_t bits = 0;  // an int is sign-extended; a float or a double is its raw bits; a reference is its index

  ObjectConstant object() const { return {static_cast<uint32_t>(bits)}; }
  bool is_zero() const { return bits == 0; }
};

// One for each compilation, on a thread that is no Java thread. Safepoints pass while it compiles; each function here
// holds them off for a moment. The objects stay alive, and no class is unloaded, until the view ends.
class HeapView {
 public:
  HeapView();
  HeapView(const HeapView&) = delete;
  ~HeapView();

  // The object that is now in a root slot: a mirror, an appendix, a resolved constant.
  ObjectConstant object_in(const Ref* slot);
  ObjectConstant mirror_of(const Class& klass);
  // What `ldc` gives for this entry, if it is a number, a loaded class or already resolved.
  std::optional<Constant> pool_constant(Edition& user, int index);

  // These take no null.
  Class& class_of(ObjectConstant object) const { return *objects_[object.index - 1].klass; }
  int32_t array_length(ObjectConstant array) const;
  // The class that a java.lang.Class stands for.
  Class& mirrored_class(ObjectConstant mirror) const;
  // Of a resolved MemberName: its method, and its `vmindex` (runtime/classes/method_handles.h).
  Method* member_name_method(ObjectConstant member_name) const;
  int32_t member_name_index(ObjectConstant member_name) const;
  Method& downcall_of(ObjectConstant native_entry_point) const;
  Method* method_handle_entry(ObjectConstant method_handle) const;
  // 0 if the object has none yet.
  int32_t identity_hash(ObjectConstant object) const;
  int32_t string_hash(ObjectConstant string) const;

  // The present value at `offset`, whether or not it may change.
  Constant read(ObjectConstant object, int64_t offset, BasicType type);
  // The value of a field that will not change: a static final of an initialized class, a trusted final, or a @Stable
  // field that is not zero. `object` is ignored for a static. CallSite.target is none of these.
  std::optional<Constant> constant_field(ObjectConstant object, const Field& field);

  // For a class that came from a profile: code that names it has to go if the class is unloaded.
  void depend_on(const Class& klass);
  // Their mirrors, which the code must list among its constants.
  const std::vector<ObjectConstant>& dependencies() const { return dependencies_; }

  // For a callee whose bytecode the code relies on: it has to go if that is replaced.
  void depend_on(const MethodBody& body);
  std::span<const uint32_t> read_bodies() const { return read_bodies_; }

  // A slot that holds the object until this view ends: for installing code.
  const Ref* slot_of(ObjectConstant object) const;
  // For logs: a string's text in quotes, a mirror's class, or "a Foo".
  std::string describe(ObjectConstant object) const;

 private:
  struct Entry {
    Ref* slot;
    Class* klass;
  };

  ObjectConstant keep(Object* object);
  Object* get(ObjectConstant object) const;

  std::vector<Entry> objects_;
  std::vector<ObjectConstant> dependencies_;
  std::vector<uint32_t> read_bodies_;
};

// The class that a reference field or a method's result is declared as, if the holder's loader has loaded it.
Class* declared_class_of(const Field& field);
Class* declared_result_class_of(const Method& method);
// `argument` counts the receiver.
Class* declared_argument_class_of(const Method& method, int argument);

}  // namespace minispot
