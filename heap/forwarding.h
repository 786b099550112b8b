// The header of an object that may have been copied. A copied object's class word becomes kForwarded, and its status
// word the new reference. A thread with company first claims the object, by forwarding it to null.
#pragma once

#include "heap/object.h"
#include "heap/spin_lock.h"

namespace minispot {

struct Forwarding {
  static constexpr uint32_t kForwarded = 1;  // No class lies at this address.

  static Forwarding of(const Object* object) {
    return {object->atomic_at<uint64_t>(0).load(std::memory_order_acquire)};
  }
  static Forwarding to(const Object* copy) { return {uint64_t{encode(copy)} << 32 | kForwarded}; }
  static Ref await(const Object* claimed) {
    spin_until([&] { return of(claimed).forwardee() != 0; });
    return of(claimed).forwardee();
  }

  void store_in(Object* object) const { object->atomic_at<uint64_t>(0).store(header, std::memory_order_release); }
  bool try_to_claim(Object* object) const {
    uint64_t expected = header;
    return object->atomic_at<uint64_t>(0).compare_exchange_strong(expected, to(nullptr).header);
  }
  bool is_forwarded() const { return static_cast<uint32_t>(header) == kForwarded; }
  Ref forwardee() const { return status(); }
  const ClassShape& shape() const { return *from_low_address<ClassShape>(static_cast<uint32_t>(header)); }
  uint32_t status() const { return header >> 32; }

  uint64_t header;
};

}  // namespace minispot
