// Address space for a table or a stack whose worst case is large: only the pages that are touched cost memory.
#pragma once

#include <cstddef>
#include <utility>

#include "base/check.h"

namespace minispot {

// Zeroed memory. A refusal is treated as one of `new`.
void* reserve_memory(size_t bytes);
void release_memory(void* start, size_t bytes);
// For memory that is used from its start, and read at random.
void prefer_huge_pages(void* start, size_t bytes);
// Zeroes the pages that overlap the bytes, by giving them back to the system.
void discard_memory(void* start, size_t bytes);

template <typename T>
class Reservation {
 public:
  explicit Reservation(size_t count) : elements_(static_cast<T*>(reserve_memory(count * sizeof(T)))), count_(count) {}
  Reservation(const Reservation&) = delete;
  ~Reservation() { release_memory(elements_, count_ * sizeof(T)); }

  T& operator[](size_t index) const {
    ASSERT(index < count_);
    return elements_[index];
  }
  T* data() const { return elements_; }
  void prefer_huge_pages_for(size_t count) { prefer_huge_pages(elements_, count * sizeof(T)); }
  void swap(Reservation& other) {
    std::swap(elements_, other.elements_);
    std::swap(count_, other.count_);
  }
  // The elements from `first` on become zero, and so may earlier ones on the same page.
  void discard_from(size_t first) {
    if (first < count_) discard_memory(elements_ + first, (count_ - first) * sizeof(T));
  }

 private:
  T* elements_;
  size_t count_;
};

}  // namespace minispot
