#include "image/native_addresses.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <utility>

#include "base/image_data.h"
#include "base/print.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/metadata_pool.h"
#include "runtime/memory/java_heap.h"
#include "vm/vm_library.h"
#include "x64/runtime_function.h"

namespace minispot::image {
namespace {

struct Relocation {
  uintptr_t* word;
  uintptr_t offset;  // into libjvm.so
};
IN_IMAGE InMetadata<MetadataVector<Relocation>> relocations;

void make_relative(void* pointer) {
  auto* word = static_cast<uintptr_t*>(pointer);
  relocations->push_back({word, std::exchange(*word, 0) - vm_library_range().start});
}

void detach_native_methods(Class& klass) {
  for (Method& method : klass.methods) {
    if (!method.is_native()) continue;
    if (vm_library_range().contains(method.native_function.load())) {
      make_relative(&method.native_function);
    } else {
      method.native_function = nullptr;
    }
  }
}

// All that is mapped above the fixed ranges, lowest first.
std::vector<AddressRange> foreign_memory() {
  std::FILE* maps = std::fopen("/proc/self/maps", "re");
  if (maps == nullptr) fatal("cannot read /proc/self/maps");
  std::vector<AddressRange> ranges;
  uintptr_t start = 0;
  uintptr_t end = 0;
  while (std::fscanf(maps, "%" SCNxPTR "-%" SCNxPTR "%*[^\n]", &start, &end) == 2) {
    if (start >= kHeapRange.end()) ranges.push_back({start, end - start});
  }
  std::fclose(maps);
  return ranges;
}

int report_pointers_into(const std::vector<AddressRange>& foreign, AddressRange saved) {
  const std::span words(reinterpret_cast<const uintptr_t*>(saved.start), saved.size / sizeof(uintptr_t));
  int count = 0;
  for (const uintptr_t& word : words) {
    if (word < foreign.front().start || word >= foreign.back().end()) continue;
    if (!std::ranges::upper_bound(foreign, word, {}, &AddressRange::end)->contains(word)) continue;
    print_to(stderr, "The word at {} holds {:#x}\n", static_cast<const void*>(&word), word);
    count++;
  }
  return count;
}

}  // namespace

void detach_native_addresses() {
  for_each_class([](Class& klass) { detach_native_methods(klass); });
  for (FunctionRow* row : all_function_rows()) {
    if (!vm_library_range().contains(row->function)) fatal("generated code calls a function outside libjvm.so");
    make_relative(&row->function);
  }
}

void verify_no_native_addresses() {
  const std::vector<AddressRange> foreign = foreign_memory();
  const AddressRange metadata{kMetadataRange.start, metadata_extent()};
  int count = 0;
  for (AddressRange saved : {image_globals(), metadata, java_heap().old_objects()})
    count += report_pointers_into(foreign, saved);
  if (count != 0) fatal("the boot image would hold {} addresses of the process that made it", count);
}

void attach_native_addresses() {
  const uintptr_t base = vm_library_range().start;
  for (const auto [word, offset] : *relocations) *word = base + offset;
}

}  // namespace minispot::image
