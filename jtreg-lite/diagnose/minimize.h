// Delta debugging (Zeller and Hildebrandt, 2002), by removal alone.
#pragma once

#include <functional>

#include "jtreg-lite/support/words.h"

namespace minispot::jtreg {

// A part of `items` that is still `enough`, and from which no single item can go. `items` as a whole is enough.
// One culprit among n costs about 2 log n trials.
Words minimize(Words items, const std::function<bool(const Words&)>& enough);

}  // namespace minispot::jtreg
