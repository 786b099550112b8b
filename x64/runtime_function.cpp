#include "x64/runtime_function.h"

#include <mutex>

#include "base/image_data.h"
#include "runtime/classes/metadata_arena.h"
#include "runtime/classes/metadata_containers.h"

namespace minispot {
namespace {

std::mutex table_lock;
IN_IMAGE MetadataArena row_memory;
// There are about a hundred, and an image changes the functions' addresses, so a list serves better than a map.
IN_IMAGE InMetadata<MetadataVector<FunctionRow*>> rows;

}  // namespace

const FunctionRow& function_row(const void* function, bool narrow_result) {
  std::lock_guard lock(table_lock);
  for (const FunctionRow* row : *rows) {
    if (row->function == function) return *row;
  }
  return *rows->emplace_back(row_memory.make<FunctionRow>(function, narrow_result));
}

const void* function_in_row(const void* address) {
  std::lock_guard lock(table_lock);
  for (const FunctionRow* row : *rows) {
    if (row == address) return row->function;
  }
  return nullptr;
}

std::span<FunctionRow* const> all_function_rows() { return *rows; }

}  // namespace minispot
