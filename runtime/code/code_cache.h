// The memory of all generated code, and the way from a pc back to what it belongs to.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>

#include "base/function_ref.h"

namespace minispot {

struct MachineCode;

using CodeAddress = const uint8_t*;

// Tells a stack walk what kind of frame a return address belongs to.
enum class BlobKind : uint8_t {
  Stub,      // a frame of its own, if it builds one, holds no references and is unwound without ado
  CallStub,  // entry frames
  ContinuationEntry,
  Interpreter,  // interpreter frames, so all code that calls while rbp is such a frame
  Compiled,     // a CompiledMethod
};

// The header of a piece of code.
struct CodeBlob {
  BlobKind kind;
  uint32_t blob_size;  // with this header, and all tables
  uint8_t* code;       // a multiple of kCodeAlignment
  uint32_t instructions_size;
  std::string_view name;  // empty for a CompiledMethod

  uint32_t offset_of(CodeAddress pc) const { return static_cast<uint32_t>(pc - code); }
};

inline constexpr size_t kCodeAlignment = 64;

// Maps the cache. False if its addresses are taken.
[[nodiscard]] bool initialize_code_cache();

// Null if `pc` is not in generated code. Takes no lock, so a signal handler may call it.
CodeBlob* find_blob(const void* pc);

// Places code that lives for ever. It has no object constants and no direct calls. Compiled methods leave room for it.
CodeBlob& install_stub(const MachineCode& code, std::string_view name, BlobKind kind = BlobKind::Stub);

size_t code_cache_used_bytes();
// How much of kCodeRange and of kCodeMapRange has ever been used, from their starts.
size_t code_cache_extent();
size_t code_map_extent();
// What compiled methods may take.
size_t compiled_code_limit();

// Guards the cache, the methods' entries and their lists of code. Never held across a safepoint.
std::mutex& code_lock();

// For installing and sweeping, under code_lock().

// The bytes that compiled methods take.
struct CodeUsage {
  size_t compiled = 0;
  size_t retired_since_sweep = 0;
};
extern CodeUsage code_usage;

// Sets `kind` and `blob_size` in zeroed memory, or returns null if the cache is full.
CodeBlob* allocate_blob(BlobKind kind, size_t size);
void free_blob(CodeBlob& blob);
// Counts those calls, for whoever remembers something about an address of code.
inline std::atomic<uint64_t> blobs_freed = 0;
// Copies the code to `blob.code`, and applies all relocations but direct calls.
void place_code(const MachineCode& code, CodeBlob& blob);
// Points a rel32 field at `target`, in one store.
void set_displacement(uint8_t* field, const void* target);

}  // namespace minispot
