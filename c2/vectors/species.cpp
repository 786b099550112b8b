#include "c2/vectors/species.h"

#include "jit/vector_support.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loading.h"

namespace minispot::c2 {
namespace {

Class* superclass_named(Class* klass, std::string_view name) {
  constexpr std::string_view kOuterClass = "jdk/internal/vm/vector/VectorSupport$";
  while (klass != nullptr && !(klass->name.starts_with(kOuterClass) && klass->name.substr(kOuterClass.size()) == name))
    klass = klass->super;
  return klass;
}

}  // namespace

std::optional<Species> Species::of(Class& klass, BasicType element, int64_t lanes) {
  constexpr int kFewestBytes = 8;
  const int64_t bytes = lanes * size_of(element);
  const bool fits = bytes >= kFewestBytes && bytes <= lir::bytes_in(lir::Type::Vector256) &&
                    lir::widest_vector() >= lir::Type::Vector256;
  if (!fits || !klass.is_initialized() || superclass_named(&klass, "VectorPayload") == nullptr) return std::nullopt;
  const bool is_vector = superclass_named(&klass, "Vector") != nullptr;
  return Species(klass, is_vector ? element : integer_as_wide_as(element), static_cast<int>(lanes));
}

bool Species::is_mask() const { return superclass_named(klass, "VectorMask") != nullptr; }

Field& Species::payload_field() const { return superclass_named(klass, "VectorPayload")->fields.front(); }

Class& Species::payload_class() const { return *primitive_array_class(is_mask() ? BasicType::Boolean : lane); }

Node* Species::own_lanes(Graph& graph) const { return operations(graph).mask_of_first_bytes(bytes()); }

Node* Species::to_booleans(Graph& graph, Node* mask) const {
  constexpr BasicType kByte = BasicType::Byte;
  LaneOperations booleans(graph, type_of_booleans().vector_bytes);
  Node* exists = booleans.mask_of_first_bytes(lanes);
  return booleans.apply(Op::Neg, kByte,
                        {booleans.apply(Op::And, kByte, {booleans.convert(mask, kByte, lane), exists})});
}

Node* Species::from_booleans(Graph& graph, Node* booleans) const {
  LaneOperations all = operations(graph);
  return all.apply(Op::Less, lane, {all.repeated(0, lane), all.convert(booleans, lane, BasicType::Byte)});
}

}  // namespace minispot::c2
