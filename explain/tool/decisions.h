// Turns the events of a compilation into the records of what it decided.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "explain/tool/records.h"

namespace minispot::explain {

// Returns false if the event is of another kind. Throws a JSON exception if it is damaged.
bool add_decision(Decisions& decisions, const std::string& kind, const nlohmann::json& event);

// Leaves each decision once, in the order of their places.
void drop_repeats(Decisions& decisions);

}  // namespace minispot::explain
