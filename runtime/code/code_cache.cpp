#include "runtime/code/code_cache.h"

#include <algorithm>
#include <cstring>

#include "base/address_space.h"
#include "base/check.h"
#include "base/flags.h"
#include "base/free_ranges.h"
#include "base/growing_range.h"
#include "base/image_data.h"
#include "runtime/code/machine_code.h"
#include "runtime/code/perf_map.h"
#include "runtime/code/stub_table.h"
#include "runtime/observers.h"

namespace minispot {
namespace {

constexpr size_t kGranule = kCodeAlignment;
// The interpreter's entries and native wrappers are made on demand, and cannot wait for a sweep.
constexpr size_t kStubReserve = 16 * kMiB;

// For each granule, 1 + how many granules back its blob starts, or 0 if it is free. A longer way takes several steps.
uint16_t* const granule_map = reinterpret_cast<uint16_t*>(kCodeMapRange.start);
static_assert(kCodeMapRange.size == kCodeRange.size / kGranule * sizeof(uint16_t));
constexpr size_t kLongestStep = UINT16_MAX - 1;

IN_IMAGE uintptr_t top = kCodeRange.start;
IN_IMAGE size_t used_bytes = 0;
FreeRanges holes;  // below `top`
constinit GrowingRange code_memory(kCodeRange, /*executable=*/true);

size_t granule_of(uintptr_t address) { return (address - kCodeRange.start) / kGranule; }

// Zeroed. 0 if nothing fits.
uintptr_t take_memory(size_t size) {
  // perf knows one name for an address, whenever the sample was taken.
  const bool avoids_holes = flags.PerfMap && code_cache_extent() < kCodeRange.size / 2;
  if (const std::optional<uintptr_t> start = avoids_holes ? std::nullopt : holes.take(size)) {
    std::memset(reinterpret_cast<void*>(*start), 0, size);
    return *start;
  }
  return code_memory.grow_to(code_cache_extent() + size) ? std::exchange(top, top + size) : 0;
}

}  // namespace

IN_IMAGE CodeAddress stub_table[static_cast<int>(Stub::kCount)] = {};

IN_IMAGE CodeUsage code_usage;

bool initialize_code_cache() { return code_memory.reserve() && map_fixed(kCodeMapRange); }

size_t code_cache_extent() { return top - kCodeRange.start; }
size_t code_map_extent() { return granule_of(top) * sizeof(uint16_t); }

CodeBlob* find_blob(const void* pc) {
  if (!kCodeRange.contains(pc)) return nullptr;
  size_t granule = granule_of(reinterpret_cast<uintptr_t>(pc));
  // Each step is read once, since a sample's pc may lie in code that is being freed.
  for (uint16_t step = 0; (step = std::atomic_ref(granule_map[granule]).load(std::memory_order_relaxed)) != 1;
       granule -= step - 1) {
    if (step == 0) return nullptr;
  }
  return reinterpret_cast<CodeBlob*>(kCodeRange.start + granule * kGranule);
}

std::mutex& code_lock() {
  static std::mutex lock;
  return lock;
}

size_t code_cache_used_bytes() { return used_bytes; }

size_t compiled_code_limit() { return std::min<size_t>(flags.ReservedCodeCacheSize, kCodeRange.size - kStubReserve); }

CodeBlob* allocate_blob(BlobKind kind, size_t size) {
  size = align_up(size, kGranule);
  const bool is_compiled = kind == BlobKind::Compiled;
  if (is_compiled && code_usage.compiled + size > compiled_code_limit()) return nullptr;
  const uintptr_t start = take_memory(size);
  if (start == 0) return nullptr;
  used_bytes += size;
  if (is_compiled) code_usage.compiled += size;
  uint16_t* granules = &granule_map[granule_of(start)];
  for (size_t i = 0; i < size / kGranule; i++) granules[i] = 1 + std::min(i, kLongestStep);

  auto* blob = reinterpret_cast<CodeBlob*>(start);
  blob->kind = kind;
  blob->blob_size = size;
  return blob;
}

void free_blob(CodeBlob& blob) {
  ASSERT(blob.kind == BlobKind::Compiled);
  const auto start = reinterpret_cast<uintptr_t>(&blob);
  const size_t size = blob.blob_size;
  std::fill_n(&granule_map[granule_of(start)], size / kGranule, 0);
  used_bytes -= size;
  code_usage.compiled -= size;
  holes.add({start, size});
  blobs_freed++;
}

void place_code(const MachineCode& code, CodeBlob& blob) {
  using Kind = MachineCode::Relocation::Kind;
  blob.instructions_size = code.instructions_size;
  std::copy(code.bytes.begin(), code.bytes.end(), blob.code);
  for (const MachineCode::Relocation& relocation : code.relocations) {
    uint8_t* field = blob.code + relocation.offset;
    if (relocation.kind == Kind::Relative) {
      set_displacement(field, from_low_address<void>(relocation.target));
    } else if (relocation.kind == Kind::Internal) {
      const uint32_t address = low_address(blob.code + relocation.target);
      std::memcpy(field, &address, sizeof(address));
    }
  }
}

void set_displacement(uint8_t* field, const void* target) {
  // Volatile makes it one store, since another thread may be running the instruction.
  using Displacement [[gnu::aligned(1)]] = uint32_t;
  *reinterpret_cast<volatile Displacement*>(field) = low_address(target) - low_address(field + sizeof(Displacement));
}

CodeBlob& install_stub(const MachineCode& code, std::string_view name, BlobKind kind) {
  ASSERT(code.object_constants.empty());
  constexpr size_t kHeaderSize = align_up(sizeof(CodeBlob), kCodeAlignment);
  std::lock_guard lock(code_lock());
  CodeBlob* blob = allocate_blob(kind, kHeaderSize + code.bytes.size() + name.size());
  if (blob == nullptr) report_refused_memory();
  blob->code = reinterpret_cast<uint8_t*>(blob) + kHeaderSize;
  place_code(code, *blob);
  char* name_copy = reinterpret_cast<char*>(blob->code + code.bytes.size());
  blob->name = {name_copy, name.copy(name_copy, name.size())};
  add_to_perf_map(*blob);
  observers.code_installed(*blob);
  return *blob;
}

}  // namespace minispot
