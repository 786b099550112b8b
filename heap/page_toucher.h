// Has the system back the pages that the heap is about to grow into, on a processor that would otherwise be idle.
// While a program builds its data, first touches cost more than the collections do.
#pragma once

#include "base/address_space.h"

namespace minispot {

// Returns at once. The contents do not change, so the range may be in use meanwhile.
void touch_soon(AddressRange range);
// Returns once nothing is being touched, and drops what was asked for.
void stop_touching();
// For a pause that needs every processor. Its threads then touch what they use.
void rest_from_touching(bool rests);

}  // namespace minispot
