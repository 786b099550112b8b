#include "runtime/classes/class_totals.h"

#include "base/image_data.h"
#include "runtime/threads/clock.h"

namespace minispot {

IN_IMAGE ClassTotals loaded_classes;
IN_IMAGE ClassTotals unloaded_classes;

DefinitionTimer::DefinitionTimer() {
  if (depth_++ == 0) start_ = monotonic_nanoseconds();
}

DefinitionTimer::~DefinitionTimer() {
  if (--depth_ == 0) nanoseconds += monotonic_nanoseconds() - start_;
}

}  // namespace minispot
