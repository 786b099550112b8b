#include "runtime/code/calling_convention.h"

#include "runtime/classes/method.h"

namespace minispot {

void for_each_argument(const Method& method, FunctionRef<void(BasicType, Location)> visit) {
  ArgumentLocations locations;
  for (BasicType type : method.signature.arguments()) visit(type, locations.next(type));
}

}  // namespace minispot
