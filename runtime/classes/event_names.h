// A method and a place in it, as events and compile commands name them.
#pragma once

#include "base/events.h"

namespace minispot {

struct Method;

MethodName event_name(const Method& method);
CodePosition event_position(const Method& method, int bci);

}  // namespace minispot
