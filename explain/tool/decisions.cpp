#include "explain/tool/decisions.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "explain/tool/event_fields.h"

namespace minispot::explain {
namespace {

Place place_of(const Json& position) {
  return {text_at(position, "method"), text_at(position, "descriptor"), int_at(position, "bci"),
          int_at(position, "line")};
}

// An older log has none.
CallerPlaces places_at(const Json& event, const char* key) {
  CallerPlaces places;
  for (const Json& position : event.value(key, Json::array())) places.push_back(place_of(position));
  return places;
}

Call call_of(const Json& event) {
  Call call{{},
            text_at(event, "method"),
            text_at(event, "descriptor"),
            int_at(event, "bytes"),
            flag_at(event, "inlined"),
            text_at(event, "reason")};
  call.path.push_back(place_of(event.at("path").at(0)));  // Throws if the path is empty.
  for (size_t i = 1; i < event.at("path").size(); i++) call.path.push_back(place_of(event.at("path").at(i)));
  for (const Json& each : event.at("receivers"))
    call.receivers.emplace_back(text_at(each, "class"), number_at(each, "count"));
  call.calls = number_at(event, "calls");
  return call;
}

Allocation allocation_of(const Json& event) {
  Allocation allocation{place_of(event.at("position")), places_at(event, "callers"), text_at(event, "class"),
                        text_at(event, "state"),        text_at(event, "fate"),      text_at(event, "cause")};
  if (allocation.class_name.empty()) allocation.class_name = "array";  // An older VM left it empty.
  if (event.contains("cause_position")) allocation.cause_place = place_of(event.at("cause_position"));
  allocation.cause_callers = places_at(event, "cause_callers");
  return allocation;
}

std::string object_text(const Json& object) {
  std::vector<std::string> fields;
  for (const Json& field : object.at("fields")) {
    fields.push_back(text_at(field, "name") + "=" + text_at(field, "value"));
  }
  return fmt::format("#{} {} {{{}}}{}", int_at(object, "id"), text_at(object, "class"), join(fields, ", "),
                     int_at(object, "locks") > 0 ? ", locked again" : "");
}

Deoptimization deoptimization_of(const Json& event) {
  Deoptimization deoptimization{
      time_of(event), {place_of(event.at("frames").at(0)), places_at(event, "frames"), text_at(event, "reason")}, {}};
  deoptimization.trap.callers.erase(deoptimization.trap.callers.begin());
  for (const Json& object : event.at("objects")) deoptimization.objects.push_back(object_text(object));
  return deoptimization;
}

// Unrolling repeats a decision.
void sort_without_repeats(std::vector<PlacedReason>& elements) {
  std::ranges::sort(elements);
  elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
}

void count_copies(std::vector<Allocation>& allocations) {
  std::map<Allocation, int> copies;
  for (const Allocation& allocation : std::exchange(allocations, {})) copies[allocation]++;
  for (const auto& [allocation, count] : copies) allocations.emplace_back(allocation).copies = count;
}

// A call may be decided again: a refusal gives way to whatever comes later.
void keep_final_verdicts(std::vector<Call>& calls) {
  std::map<std::pair<std::vector<Place>, std::string>, Call> verdicts;
  for (const Call& call : calls) {
    Call& verdict = verdicts[{call.path, call.callee}];
    if (!verdict.inlined) verdict = call;
  }
  calls.clear();
  for (auto& [site, call] : verdicts) calls.push_back(std::move(call));
}

}  // namespace

bool add_decision(Decisions& decisions, const std::string& kind, const Json& event) {
  if (kind == "inline") {
    decisions.calls.push_back(call_of(event));
  } else if (kind == "allocation") {
    decisions.allocations.push_back(allocation_of(event));
  } else if (kind == "lock_eliminated") {
    decisions.locks.push_back({place_of(event.at("position")), places_at(event, "callers"), text_at(event, "why")});
  } else if (kind == "deoptimized") {
    decisions.deoptimizations.push_back(deoptimization_of(event));
  } else if (kind == "bets") {
    for (const Json& trap : event.at("traps"))
      decisions.traps.push_back({place_of(trap), places_at(trap, "callers"), text_at(trap, "reason")});
    for (const Json& each : event.at("assumptions")) decisions.assumptions.push_back(each.get<std::string>());
  } else {
    return false;
  }
  return true;
}

void drop_repeats(Decisions& decisions) {
  keep_final_verdicts(decisions.calls);
  count_copies(decisions.allocations);
  sort_without_repeats(decisions.locks);
  sort_without_repeats(decisions.traps);
}

}  // namespace minispot::explain
