// Delta debugging (Zeller and Hildebrandt, 2002), by removal alone.
#pragma once

#include <algorithm>
#include <vector>

namespace minispot::jtreg {

// A part of `items` that is still `enough`, and from which no single item can go. `items` as a whole is enough.
// One culprit among n costs about 2 log n trials.
template <typename Item, typename Predicate>
std::vector<Item> minimize(std::vector<Item> items, Predicate enough) {
  for (size_t chunk = items.size(); chunk > 1;) {
    chunk = (chunk + 1) / 2;
    for (size_t start = 0; start < items.size();) {
      std::vector<Item> rest = items;
      const auto first = rest.begin() + static_cast<ptrdiff_t>(start);
      rest.erase(first, first + static_cast<ptrdiff_t>(std::min(chunk, rest.size() - start)));
      if (!rest.empty() && enough(rest)) {
        items = std::move(rest);
      } else {
        start += chunk;
      }
    }
  }
  return items;
}

}  // namespace minispot::jtreg
