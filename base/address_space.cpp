#include "base/address_space.h"

#include <sys/mman.h>

namespace minispot {

bool map_fixed(AddressRange range, bool executable) {
  void* wanted = reinterpret_cast<void*>(range.start);
  const int protection = PROT_READ | PROT_WRITE | (executable ? PROT_EXEC : 0);
  const int options = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  return mmap(wanted, range.size, protection, options, -1, 0) == wanted;
}

void discard_pages(AddressRange range) { madvise(reinterpret_cast<void*>(range.start), range.size, MADV_DONTNEED); }

}  // namespace minispot
