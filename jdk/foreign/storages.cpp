#include "jdk/foreign/storages.h"

#include "jdk/java_objects.h"
#include "runtime/exceptions.h"

namespace minispot {
namespace {

ForeignMove read_storage(JavaThread& thread, Object* storage) {
  using enum ForeignMove::Place;
  enum Type : int32_t { kInteger = 0, kVector = 1, kStack = 3, kPlaceholder = 4 };
  constexpr std::array kPlaceholders = {Function, ReturnBuffer, CapturedState};
  if (storage == nullptr) return {Offset, 0};
  const int32_t number = read_field(storage, "indexOrOffset").as_int();
  switch (read_field(storage, "type").as_int()) {
    case kInteger: return {Gpr, number};
    case kVector: return {Xmm, number};
    case kStack: return {Stack, number};
    case kPlaceholder: return {kPlaceholders.at(number), 0};
    default:
      throw_new(thread, KnownClass::UnsupportedOperationException, "minispot passes no value in an x87 register");
  }
}

std::vector<ForeignMove> read_each(JavaThread& thread, const RefArray* storages) {
  std::vector<ForeignMove> moves;
  for (int32_t i = 0; i < storages->length(); i++) moves.push_back(read_storage(thread, storages->at(i)));
  return moves;
}

}  // namespace

ForeignMoves read_storages(JavaThread& thread, const RefArray* arguments, const RefArray* results) {
  return {read_each(thread, arguments), read_each(thread, results)};
}

}  // namespace minispot
