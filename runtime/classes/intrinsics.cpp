#include "runtime/classes/intrinsics.h"

#include <optional>
#include <string_view>

#include "runtime/classes/class.h"

namespace minispot {
namespace {

struct Row {
  Intrinsic id;
  std::string_view holder;
  std::string_view name;
  std::string_view descriptor;
};

#define MINISPOT_INTRINSIC_ROW(id, holder, name, descriptor) {Intrinsic::id, holder, name, descriptor},
constexpr Row kRows[] = {MINISPOT_INTRINSICS(MINISPOT_INTRINSIC_ROW)};
#undef MINISPOT_INTRINSIC_ROW

// The value of the first word that `text` starts with, which is taken off it.
template <typename Value>
std::optional<Value> take_word(std::string_view& text,
                               std::initializer_list<std::pair<std::string_view, Value>> words) {
  for (const auto& [word, value] : words) {
    if (!text.starts_with(word)) continue;
    text.remove_prefix(word.size());
    return value;
  }
  return std::nullopt;
}

// Reads a name such as getIntVolatile or weakCompareAndSetReferencePlain.
std::optional<UnsafeAccess> parse_unsafe_access(const Method& method) {
  using Operation = UnsafeAccess::Operation;
  using Order = UnsafeAccess::Order;
  using enum BasicType;
  if (!method.descriptor.starts_with("(Ljava/lang/Object;J") || !method.hints.has(Hint::IntrinsicCandidate))
    return std::nullopt;

  std::string_view rest = method.name;
  const auto operation = take_word<Operation>(rest, {{"getAndAdd", Operation::GetAndAdd},
                                                     {"getAndSet", Operation::GetAndSet},
                                                     {"get", Operation::Get},
                                                     {"put", Operation::Put},
                                                     {"compareAndSet", Operation::CompareAndSet},
                                                     {"weakCompareAndSet", Operation::CompareAndSet},
                                                     {"compareAndExchange", Operation::CompareAndExchange}});
  const auto type = take_word<BasicType>(rest, {{"Boolean", Boolean},
                                                {"Byte", Byte},
                                                {"Char", Char},
                                                {"Short", Short},
                                                {"Int", Int},
                                                {"Long", Long},
                                                {"Float", Float},
                                                {"Double", Double},
                                                {"Reference", Reference}});
  const auto order = take_word<Order>(rest, {{"Volatile", Order::Volatile},
                                             {"Acquire", Order::Acquire},
                                             {"Release", Order::Release},
                                             {"Opaque", Order::Opaque},
                                             {"Plain", Order::Plain},
                                             {"Unaligned", Order::Plain}});
  if (!operation || !type || !rest.empty()) return std::nullopt;
  if (operation == Operation::Get || operation == Operation::Put)
    return UnsafeAccess{*operation, order.value_or(Order::Plain), *type};
  if (type != Int && type != Long && type != Reference) return std::nullopt;
  return UnsafeAccess{*operation, Order::Volatile, *type};
}

bool matches(const Row& row, const Method& method) {
  if (row.id == Intrinsic::UnsafeAccess) return parse_unsafe_access(method).has_value();
  return method.name == row.name && (row.descriptor.empty() || method.descriptor == row.descriptor);
}

}  // namespace

UnsafeAccess unsafe_access_of(const Method& method) { return parse_unsafe_access(method).value(); }

void assign_intrinsics(Class& klass) {
  for (const Row& row : kRows) {
    if (row.holder != klass.name) continue;
    for (Method& method : klass.methods) {
      if (matches(row, method)) method.intrinsic = row.id;
    }
  }
}

}  // namespace minispot
