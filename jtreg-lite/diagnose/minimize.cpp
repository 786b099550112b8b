#include "jtreg-lite/diagnose/minimize.h"

namespace minispot::jtreg {

Words minimize(Words items, const std::function<bool(const Words&)>& enough) {
  for (size_t chunk = items.size(); chunk > 1;) {
    chunk = (chunk + 1) / 2;
    for (size_t start = 0; start < items.size();) {
      Words rest = items;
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
