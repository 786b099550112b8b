// A call of the library's VectorSupport, which all operations of the Vector API come down to. It names its species and
// its operation by constants, and its last argument does the same job in Java, so declining is always right.
#pragma once

#include "c2/intrinsics/intrinsics.h"
#include "c2/vectors/species.h"

namespace minispot::c2 {

struct VectorCall : IntrinsicCall {
  // From the arguments at these positions. The number of lanes follows the element's class.
  std::optional<Species> species_at(size_t klass, size_t element) const;
  // Null if the argument may be something else. What this adds does no harm if the intrinsic is then declined.
  Node* lanes_at(size_t position, const std::optional<Species>& species) const;
  // These two decline if they are given null.
  Built boxed(Node* lanes, const Species& species) const;
  static Built result(Node* value) { return value != nullptr ? Built(value) : std::nullopt; }
};

Built build_vector_access(const VectorCall& call);

}  // namespace minispot::c2
