// Sets minispot's decisions beside HotSpot's, by method and line of the user's code.
#pragma once

#include "explain/tool/run_log.h"
#include "explain/tool/verdicts.h"

namespace minispot::explain {

class Versus {
 public:
  Versus(const RunLog& log, VmDecisions hotspot);
  Versus(const Versus&) = delete;

  // The differences, and the allocations and locks that either VM removed.
  std::string text() const;
  // page/data.js describes it.
  nlohmann::json data() const;

 private:
  struct Row {
    bool differs() const { return minispot.is_known() && hotspot.is_known() && minispot.word != hotspot.word; }

    int line = -1;
    std::string place;
    std::string kind;
    std::string subject;
    Verdict minispot;
    Verdict hotspot;

    auto operator<=>(const Row&) const = default;
  };

  struct MethodRows {
    int line_at(int bci) const { return lines.contains(bci) ? lines.at(bci) : -1; }
    std::string place_at(int bci) const;

    const Method* method;  // Null if minispot's log does not have it.
    std::string name;
    std::map<int, int> lines;                     // By bytecode.
    std::map<Row, std::set<std::string>> rows{};  // With the callers for which each holds, if not for all.
  };

  void compare_tiers(const VmDecisions& vm);
  void compare(const Question& question);
  void compare_deoptimizations();
  MethodRows& rows_of(const MethodId& method);
  std::vector<const MethodRows*> hottest_first() const;
  std::vector<std::array<std::string, 3>> totals() const;

  const RunLog& log_;
  const VmDecisions minispot_;
  const VmDecisions hotspot_;
  const Verdicts of_minispot_;
  const Verdicts of_hotspot_;
  std::map<MethodId, MethodRows> methods_;
};

}  // namespace minispot::explain
