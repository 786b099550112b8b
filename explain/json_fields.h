// A JSON object that is written as its fields are added. A compiler waits for its log, and a tree would cost it more
// than the compilation. Keys are literals that need no escapes.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

namespace minispot {

class JsonFields {
 public:
  JsonFields& text(std::string_view key, std::string_view value) { return add(key, serialized(value)); }
  JsonFields& texts(std::string_view key, std::span<const std::string> values) {
    return add(key, serialized(nlohmann::json::array_t(values.begin(), values.end())));
  }
  JsonFields& number(std::string_view key, int64_t value) { return add(key, std::to_string(value)); }
  JsonFields& fraction(std::string_view key, double value) { return add(key, serialized(value)); }
  JsonFields& flag(std::string_view key, bool value) { return add(key, value ? "true" : "false"); }
  JsonFields& object(std::string_view key, const JsonFields& value) { return add(key, "{" + value.members_ + "}"); }
  JsonFields& all_of(const JsonFields& other) {
    members_.append(members_.empty() ? "" : ",").append(other.members_);
    return *this;
  }

  template <typename Element, typename Describe>
  JsonFields& list(std::string_view key, std::span<const Element> elements, Describe describe) {
    add(key, "[");
    for (const Element& element : elements) {
      members_.append(&element == elements.data() ? "{" : ",{").append(describe(element).members_).append("}");
    }
    members_ += ']';
    return *this;
  }

  std::string line() const { return "{" + members_ + "}\n"; }

 private:
  // Bytes that are not UTF-8, as in a command line, become U+FFFD.
  static std::string serialized(const nlohmann::json& value) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  JsonFields& add(std::string_view key, std::string_view json) {
    constexpr size_t kTypicalSize = 256;  // Most objects then never grow.
    if (members_.empty()) members_.reserve(kTypicalSize);
    members_.append(members_.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
    return *this;
  }

  std::string members_;
};

}  // namespace minispot
