#include "runtime/hooks.h"

namespace minispot {

Hooks hooks;

}  // namespace minispot
