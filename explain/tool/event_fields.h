// The fields of an event. Each of these throws Json::exception if the field is missing or has another type.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace minispot::explain {

using Json = nlohmann::json;

inline std::string text_at(const Json& event, const char* key) { return event.at(key).get<std::string>(); }
inline int64_t number_at(const Json& event, const char* key) { return event.at(key).get<int64_t>(); }
inline int int_at(const Json& event, const char* key) { return static_cast<int>(number_at(event, key)); }
inline bool flag_at(const Json& event, const char* key) { return event.at(key).get<bool>(); }
inline double time_of(const Json& event) { return event.at("time").get<double>(); }

}  // namespace minispot::explain
