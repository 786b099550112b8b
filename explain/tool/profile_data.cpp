#include "explain/tool/profile_data.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "explain/tool/event_fields.h"
#include "explain/tool/findings.h"
#include "explain/tool/hot.h"
#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

constexpr size_t kMostFindings = 20;
constexpr size_t kMostFlames = 20'000;

int index_of(const Method* method) { return method != nullptr ? method->index : -1; }

Json findings_data(const std::vector<Finding>& findings) {
  Json data = Json::array();
  for (const Finding& each : findings) {
    data.push_back({{"share", each.share},
                    {"title", each.title},
                    {"notes", each.notes},
                    {"method", index_of(each.frame->method)},
                    {"line", each.frame->line},
                    {"compile", each.compilation != nullptr ? each.compilation->id : -1}});
  }
  return data;
}

// The tree of calls, by method. A parent comes before its children.
class Flames {
 public:
  explicit Flames(const Profile& profile) : total_(profile.total()) {
    for (const auto& [point, cost] : profile.samples()) {
      std::vector<const StackFrame*> stack;
      for (const StackFrame* frame = &profile.frame_of(point); frame != nullptr; frame = frame->caller)
        stack.push_back(frame);
      int parent = -1;
      for (const StackFrame* frame : stack | std::views::reverse) {
        const char* kind = frame->method == nullptr ? "vm" : (frame->method->is_library ? "library" : "own");
        parent = add({parent, std::string(frame->name), kind, frame->method, cost});
      }
      if (cost.bytes != 0) add({parent, "new " + without_addresses(point.class_name), "class", nullptr, cost});
    }
  }

  // A parent is at least as wide as its child, so leaving out the narrow ones leaves a tree.
  Json data() const {
    std::vector<double> widths;
    for (const Flame& flame : flames_) widths.push_back(width_of(flame));
    std::ranges::sort(widths, std::greater());
    const double too_narrow = widths.size() > kMostFlames ? widths[kMostFlames] : 0;
    Json data = Json::array();
    std::vector<int> numbers;
    for (const Flame& flame : flames_) {
      numbers.push_back(static_cast<int>(data.size()));
      if (width_of(flame) <= too_narrow) continue;
      data.push_back(with_cost({{"parent", flame.parent < 0 ? -1 : numbers[flame.parent]},
                                {"name", flame.name},
                                {"kind", flame.kind},
                                {"method", index_of(flame.method)}},
                               flame.cost));
    }
    return data;
  }

 private:
  struct Flame {
    int parent;
    std::string name;
    const char* kind;
    const Method* method;
    Cost cost;
  };

  int add(const Flame& flame) {
    const auto [entry, is_new] = numbers_.try_emplace({flame.parent, flame.method, flame.name}, flames_.size());
    if (is_new) flames_.emplace_back(flame).cost = {};
    flames_[entry->second].cost += flame.cost;
    return entry->second;
  }

  double width_of(const Flame& flame) const {
    return std::max(share_of(flame.cost.nanoseconds, total_.nanoseconds), share_of(flame.cost.bytes, total_.bytes));
  }

  Cost total_;
  std::vector<Flame> flames_;
  std::map<std::tuple<int, const Method*, std::string>, int> numbers_;
};

Json lines_data(const Profile& profile) {
  using Line = std::pair<std::string_view, int>;
  std::map<Line, Cost> costs;
  for (const auto& [point, cost] : profile.samples()) {
    std::set<Line> lines;  // A recursion counts once.
    for (const StackFrame* frame = &profile.frame_of(point); frame != nullptr; frame = frame->caller) {
      if (frame->method != nullptr && frame->line >= 0) lines.emplace(frame->method->source, frame->line);
    }
    for (const Line& line : lines) costs[line] += cost;
  }
  Json data = Json::array();
  for (const auto& [line, cost] : costs)
    data.push_back(with_cost({{"source", line.first}, {"line", line.second}}, cost));
  return data;
}

Json instructions_data(const Profile& profile) {
  std::map<std::pair<int, int64_t>, Cost> costs;
  for (const auto& [point, cost] : profile.samples()) {
    if (point.compile != 0) costs[{point.compile, point.pc}] += cost;
  }
  Json data = Json::object();
  for (const auto& [at, cost] : costs)
    data[std::to_string(at.first)].push_back(with_cost({{"address", at.second}}, cost));
  return data;
}

}  // namespace

Json with_cost(Json data, const Cost& cost) {
  data["time"] = std::chrono::duration<double, std::milli>(std::chrono::nanoseconds(cost.nanoseconds)).count();
  data["bytes"] = cost.bytes;
  return data;
}

Json profile_data(const RunLog& log) {
  const Profile& profile = log.profile();
  if (profile.is_empty()) return nullptr;
  return with_cost({{"headline", headline_text(profile)},
                    {"hotLines", findings_data(hot_lines(log, kMostFindings))},
                    {"heavyAllocations", findings_data(heavy_allocations(log, kMostFindings))},
                    {"flames", Flames(profile).data()},
                    {"lines", lines_data(profile)},
                    {"instructions", instructions_data(profile)}},
                   profile.total());
}

}  // namespace minispot::explain
