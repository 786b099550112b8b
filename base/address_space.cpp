#include "base/address_space.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

#include "base/image_data.h"

// The linker names the two ends of a section so. Weak, since minispot-explain has no such section.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] char __start_minispot_image[], __stop_minispot_image[];  // NOLINT

namespace minispot {
namespace {

std::vector<AddressRange> file_ranges;
AddressRange range_in_temporary_file{};

int protection_for(bool executable) { return PROT_READ | PROT_WRITE | (executable ? PROT_EXEC : 0); }

bool map_anonymous(AddressRange range, int protection) {
  void* wanted = reinterpret_cast<void*>(range.start);
  const int options = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  return mmap(wanted, range.size, protection, options, -1, 0) == wanted;
}

}  // namespace

bool map_fixed(AddressRange range, bool executable) { return map_anonymous(range, protection_for(executable)); }

bool reserve_fixed(AddressRange range) { return map_anonymous(range, PROT_NONE); }

bool commit_pages(AddressRange range, bool executable) {
  return mprotect(reinterpret_cast<void*>(range.start), range.size, protection_for(executable)) == 0;
}

bool map_file_over(AddressRange range, int file, off_t offset, bool executable) {
  void* wanted = reinterpret_cast<void*>(range.start);
  file_ranges.push_back(range);
  return mmap(wanted, range.size, protection_for(executable), MAP_PRIVATE | MAP_FIXED, file, offset) == wanted;
}

bool move_to_temporary_file(AddressRange range, const char* folder) {
  const int file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (file < 0) return false;
  void* wanted = reinterpret_cast<void*>(range.start);
  // A full disk would otherwise show only later, as a SIGBUS.
  const bool is_moved = fallocate(file, 0, 0, static_cast<off_t>(range.size)) == 0 &&
                        mmap(wanted, range.size, protection_for(false), MAP_SHARED | MAP_FIXED, file, 0) == wanted;
  close(file);
  if (is_moved) range_in_temporary_file = range;
  return is_moved;
}

void discard_pages(AddressRange range) {
  // The file keeps its blocks, since the disk may have none to give later.
  if (range_in_temporary_file.contains(range.start)) {
    std::memset(reinterpret_cast<void*>(range.start), 0, range.size);
    return;
  }
  madvise(reinterpret_cast<void*>(range.start), range.size, MADV_DONTNEED);
  // The pages of a file would read as the file again.
  for (const AddressRange& mapped : file_ranges) {
    const uintptr_t start = std::max(range.start, mapped.start);
    const uintptr_t end = std::min(range.end(), mapped.end());
    if (start < end) std::memset(reinterpret_cast<void*>(start), 0, end - start);
  }
}

void report_refused_memory() {
  if (const std::new_handler handler = std::get_new_handler()) handler();
  throw std::bad_alloc();
}

AddressRange image_globals() {
  return {reinterpret_cast<uintptr_t>(__start_minispot_image),
          static_cast<size_t>(__stop_minispot_image - __start_minispot_image)};
}

}  // namespace minispot
