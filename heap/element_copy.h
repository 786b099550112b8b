// Copies and fills of memory that other threads can see.
//
// A racing thread must find each element whole (JLS 17.6 and 17.7), which memmove and memset do not promise. These
// never split a unit of 2, 4 or 8 bytes, if the addresses and the size are all multiples of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/sizes.h"

namespace minispot {

// The most that may be copied or zeroed with no chance of a safepoint.
inline constexpr size_t kLongestUnstoppableBytes = 16 * kMiB;

// The two ranges may overlap.
void copy_whole_elements(void* to, const void* from, size_t bytes);
// The same, and it marks the cards of `to`.
void copy_references(void* to, const void* from, size_t bytes);
// For references that were written in place, with no safepoint since.
void note_references_written(const void* start, size_t bytes);
// The same as the first, and it reverses the bytes of each element, of which there are 2, 4 or 8.
void copy_swapped_elements(void* to, const void* from, size_t bytes, size_t element_size);

void fill_whole_elements(void* to, uint8_t byte, size_t bytes);

}  // namespace minispot
