#include "explain/json_fields.h"

#include <nlohmann/json.hpp>

namespace minispot {
namespace {

// Bytes that are not UTF-8, as in a command line, become U+FFFD.
std::string serialized(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonFields& JsonFields::text(std::string_view key, std::string_view value) { return add(key, serialized(value)); }

JsonFields& JsonFields::texts(std::string_view key, std::span<const std::string> values) {
  return add(key, serialized(nlohmann::json::array_t(values.begin(), values.end())));
}

JsonFields& JsonFields::fraction(std::string_view key, double value) { return add(key, serialized(value)); }

JsonFields& JsonFields::all_of(const JsonFields& other) {
  members_.append(members_.empty() ? "" : ",").append(other.members_);
  return *this;
}

JsonFields& JsonFields::add(std::string_view key, std::string_view json) {
  constexpr size_t kTypicalSize = 256;  // Most objects then never grow.
  if (members_.empty()) members_.reserve(kTypicalSize);
  members_.append(members_.empty() ? "\"" : ",\"").append(key).append("\":").append(json);
  return *this;
}

}  // namespace minispot
