// How C++ and JNI hold an object across a safepoint: by the address of a slot that the collector updates.
// Every kind of slot holds a Ref, so a `jobject` of any kind is a `Ref*`, and so is a slot in a frame.
#pragma once

#include <type_traits>

#include "heap/mutator.h"
#include "heap/object.h"

namespace minispot {

template <typename T = Object>
class Handle {
 public:
  Handle() = default;
  // Any slot that the collector visits, or null.
  explicit Handle(Ref* slot) : slot_(slot) {}
  template <typename Derived>
    requires std::is_base_of_v<T, Derived>
  Handle(Handle<Derived> other) : slot_(other.slot()) {}

  T* get() const { return slot_ == nullptr ? nullptr : decode<T>(*slot_); }
  T* operator->() const { return decode<T>(*slot_); }
  bool is_null() const { return get() == nullptr; }
  explicit operator bool() const { return !is_null(); }
  // Changes every copy of this handle.
  void set(T* object) const { *slot_ = encode(object); }
  template <typename Other>
  Handle<Other> as() const {
    return Handle<Other>(slot_);
  }
  Ref* slot() const { return slot_; }

 private:
  Ref* slot_ = nullptr;
};

// Frees, when it ends, the handles that were made on its thread since it began.
class HandleScope {
 public:
  explicit HandleScope(Mutator& thread) : stack_(thread.handles), saved_top_(stack_.top) {}
  HandleScope(const HandleScope&) = delete;
  ~HandleScope() { stack_.top = saved_top_; }

  // `object` may be null; the handle still has a slot.
  template <typename T>
  Handle<T> keep(T* object) {
    return Handle<T>(stack_.push(object));
  }

 private:
  HandleStack& stack_;
  Ref* saved_top_;
};

// Slots that live until they are deleted. Thread-safe, and none of these collects. The caller of `new_` and `delete_`
// holds off safepoints, as anyone with a raw reference does. `new_` throws as `new` does.
Ref* new_global_handle(const Object* object);
// The collector clears it when the object is gone for good, as it does a phantom reference.
Ref* new_weak_handle(const Object* object);
// Takes either kind, and ignores any other slot, such as one that is deleted already.
void delete_global_handle(Ref* slot);
bool is_global_handle(const Ref* slot);
bool is_weak_handle(const Ref* slot);

// For the collector.
void visit_global_handles(RefVisitor visitor);
void visit_weak_handles(RefVisitor visitor);

}  // namespace minispot
