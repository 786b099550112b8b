// The methods that a compile command is about.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/events.h"

namespace minispot {

// Each of the two names may start or end with `*`.
struct MethodPattern {
  std::string holder;  // with slashes
  std::string name;
  std::string descriptor_start;

  // Takes `p.Class::method`, `p/Class.method` or `p/Class method` off the front of `words`, and the start of a
  // descriptor if one follows. A class alone stands for all its methods.
  static std::optional<MethodPattern> take_from(std::span<const std::string_view>& words);
  // An item of -XX:CompileOnly, where a name that is left out stands for any. `separator` ends the class.
  static std::optional<MethodPattern> of_list_item(std::string_view item, std::string_view separator);

  bool matches(const MethodName& method) const;
  std::string to_string() const { return holder + "." + name + descriptor_start; }
};

}  // namespace minispot
