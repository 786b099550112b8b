// A contiguous part of the heap that fills from its start.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/address_space.h"
#include "base/function_ref.h"
#include "heap/object.h"

namespace minispot {

class Space {
 public:
  // `range` is mapped, and untouched.
  explicit Space(AddressRange range);

  AddressRange range() const { return range_; }
  uintptr_t start() const { return range_.start; }
  uintptr_t top() const { return top_.load(std::memory_order_relaxed); }
  size_t used() const { return top() - start(); }
  AddressRange used_range() const { return {start(), used()}; }

  // The caller has checked for room. Zeroing is a separate step, so that it needs no lock.
  uintptr_t allocate(size_t size) {
    const uintptr_t address = top();
    top_.store(address + size, std::memory_order_relaxed);
    return address;
  }
  // How many of its first bytes have been used before, and so need zeroing.
  size_t stale_bytes_of(AddressRange allocated) const;

  // The rest is for collections.
  // For a young space, where there are zeroes between the objects.
  void for_each_object(FunctionRef<void(Object*)> visit) const;
  void set_top(uintptr_t top);
  void clear() { set_top(start()); }
  // Says that the space will soon hold this much.
  void expect(size_t bytes);
  // Gives the system back the unused pages beyond the first `bytes`.
  void trim_to(size_t bytes);

 private:
  const AddressRange range_;
  std::atomic<uintptr_t> top_;
  uintptr_t untouched_;  // Memory that lies above both this and the top is still zero.
  uintptr_t expected_;   // Memory below this may have pages, though it is untouched.
};

}  // namespace minispot
