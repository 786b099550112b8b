#include "x64/runtime_function.h"

#include <mutex>
#include <unordered_map>

#include "runtime/classes/metadata_arena.h"

namespace minispot {
namespace {

struct FunctionTable {
  std::mutex lock;
  MetadataArena memory;
  std::unordered_map<const void*, const FunctionRow*> rows;
};

FunctionTable& table = *new FunctionTable;

}  // namespace

const FunctionRow& function_row(const void* function, bool narrow_result) {
  std::lock_guard lock(table.lock);
  const FunctionRow*& row = table.rows[function];
  if (row == nullptr) row = table.memory.make<FunctionRow>(function, narrow_result);
  return *row;
}

const void* function_in_row(const void* address) {
  std::lock_guard lock(table.lock);
  for (auto [function, row] : table.rows) {
    if (row == address) return function;
  }
  return nullptr;
}

}  // namespace minispot
