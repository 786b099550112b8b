// The layout of Java objects, and what the collector knows of a class.
//
//     instance:  class (4) | status (4) | fields...
//     array:     class (4) | status (4) | length (4) | zero (4) | elements...
//     mirror:    class (4) | status (4) | size (4) | static references (4) | fields of Class... | statics...
//
// Objects are 8-aligned. A new object's status is zero, so one 64-bit store of the class writes its header.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "base/address_space.h"
#include "heap/card_table.h"

namespace minispot {

struct Class;
class Object;
class RootGroup;

// A reference as the heap, frames and roots hold it: the address divided by 8. Null is 0.
using Ref = uint32_t;
inline constexpr int kRefShift = 3;
inline constexpr size_t kObjectAlignment = 8;

inline Ref encode(const Object* object) { return static_cast<Ref>(reinterpret_cast<uintptr_t>(object) >> kRefShift); }
template <typename T = Object>
T* decode(Ref ref) {
  return reinterpret_cast<T*>(uintptr_t{ref} << kRefShift);
}

// The order matters: the first two have their size in their shape, and the last two have elements.
enum class ShapeKind : uint8_t { Instance, Reference, Mirror, PrimitiveArray, RefArray };
enum class ReferenceKind : uint8_t { None, Soft, Weak, Final, Phantom };

// The first part of every class. It lies below 1 GiB, 8-aligned, and is complete before the first instance is made.
struct ClassShape {
  ShapeKind kind = ShapeKind::Instance;
  ReferenceKind reference_kind = ReferenceKind::None;  // Set exactly when `kind` is Reference.
  uint8_t element_shift = 0;                           // Arrays: log2 of an element's size.
  uint32_t instance_size = 0;  // With the header, a multiple of 8. Mirrors: without the statics. Arrays: unused.
  // The reference fields, with the inherited ones and a Reference's `referent`: a `near_bit` for each of those in the
  // first kNearBytes, and the offsets of the rest.
  uint64_t near_references = 0;
  std::span<const uint32_t> far_references;
  RootGroup* root_group = nullptr;  // Kept alive by every instance; null for a class that never unloads.

  static constexpr uint32_t kNearBytes = 64 * sizeof(Ref);
  // The lowest bit is the last field.
  static constexpr uint64_t near_bit(uint32_t offset) {
    return uint64_t{1} << ((kNearBytes - offset) / sizeof(Ref) - 1);
  }
  bool has_elements() const { return kind >= ShapeKind::PrimitiveArray; }
};

// The bits of the status word.
struct Status {
  static constexpr int kLockedBit = 0;
  static constexpr uint32_t kLocked = 1U << kLockedBit;
  static constexpr uint32_t kContended = 2;  // Threads are queued for the lock.
  static constexpr int kAgeShift = 2;
  static constexpr uint32_t kMaxAge = 15;
  static constexpr int kHashShift = 6;  // The identity hash is `status >> kHashShift`; 0 means none yet.
};

class Object {
 public:
  static constexpr int kClassOffset = 0;
  static constexpr int kStatusOffset = 4;
  static constexpr int kHeaderSize = 8;

  Object() = delete;
  Object(const Object&) = delete;

  ClassShape* shape() const { return from_low_address<ClassShape>(class_); }
  Class* klass() const { return from_low_address<Class>(class_); }
  void set_shape(const ClassShape* shape) { class_ = low_address(shape); }
  std::atomic_ref<uint32_t> status() { return std::atomic_ref(status_); }
  // In bytes, with the header.
  size_t size() const { return size_as(*shape()); }
  size_t size_as(const ClassShape& own) const;

  template <typename T>
  T* address_at(size_t offset) const {
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(this) + offset);
  }

  // Primitive fields.
  template <typename T>
  T get(size_t offset) const {
    return *address_at<T>(offset);
  }
  template <typename T>
  void put(size_t offset, T value) {
    *address_at<T>(offset) = value;
  }
  // For volatile and atomic accesses.
  template <typename T>
  std::atomic_ref<T> atomic_at(size_t offset) const {
    return std::atomic_ref(*address_at<T>(offset));
  }

  // Reference fields, with acquire and release order.
  template <typename T = Object>
  T* get_ref(size_t offset) const {
    return decode<T>(atomic_at<Ref>(offset).load(std::memory_order_acquire));
  }
  void put_ref(size_t offset, const Object* value) {
    atomic_at<Ref>(offset).store(encode(value), std::memory_order_release);
    mark_card(address_at<Ref>(offset));
  }
  // Atomic. Returns what it has found.
  Object* exchange_ref_if(size_t offset, const Object* expected, const Object* value) {
    Ref found = encode(expected);
    if (atomic_at<Ref>(offset).compare_exchange_strong(found, encode(value))) mark_card(address_at<Ref>(offset));
    return decode(found);
  }

 private:
  uint32_t class_;
  uint32_t status_;
};

class Array : public Object {
 public:
  static constexpr int kLengthOffset = 8;
  static constexpr int kElementsOffset = 16;
  // As in HotSpot: a longer one gets "Requested array size exceeds VM limit".
  static constexpr int32_t kMaxLength = INT32_MAX - 2;

  static constexpr size_t size_for(size_t length, int element_shift) {
    return align_up(kElementsOffset + (length << element_shift), kObjectAlignment);
  }

  int32_t length() const { return get<int32_t>(kLengthOffset); }
  template <typename T>
  T* data() const {
    return address_at<T>(kElementsOffset);
  }
  template <typename T>
  std::span<T> elements() const {
    return {data<T>(), static_cast<size_t>(length())};
  }
};

// No bounds check and no store check. heap/element_copy.h writes many elements at once.
class RefArray : public Array {
 public:
  static constexpr int kElementShift = 2;

  template <typename T = Object>
  T* at(int32_t index) const {
    return get_ref<T>(offset_of(index));
  }
  void store(int32_t index, const Object* value) { put_ref(offset_of(index), value); }

 private:
  static size_t offset_of(int32_t index) { return kElementsOffset + (static_cast<size_t>(index) << kElementShift); }
};

// An instance of java.lang.Class. Its declared and injected fields start at kFieldsOffset. Its statics start at its
// shape's `instance_size`, references first.
struct MirrorLayout {
  static constexpr int kSizeOffset = 8;
  static constexpr int kStaticReferenceCountOffset = 12;
  static constexpr int kFieldsOffset = 16;
};

inline size_t Object::size_as(const ClassShape& own) const {
  if (own.kind < ShapeKind::Mirror) return own.instance_size;
  if (own.kind == ShapeKind::Mirror) return get<uint32_t>(MirrorLayout::kSizeOffset);
  return Array::size_for(get<uint32_t>(Array::kLengthOffset), own.element_shift);
}

}  // namespace minispot
