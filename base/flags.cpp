#include "base/flags.h"

namespace minispot {

Flags flags;

}  // namespace minispot
