// What a VM's compilers decided, in a form that both minispot's log and HotSpot's can fill.
#pragma once

#include <list>
#include <set>

#include "explain/tool/records.h"

namespace minispot::explain {

class RunLog;

struct MethodId {
  std::string name;  // "p.Demo::test"
  std::string descriptor;

  auto operator<=>(const MethodId&) const = default;
};

struct Step {
  MethodId method;
  int bci = 0;

  auto operator<=>(const Step&) const = default;
};

// From a compiled method, through inlined calls, to a bytecode.
using Path = std::vector<Step>;

struct Scope;

// What C2 did at one bytecode.
struct Site {
  std::list<Scope> inlined;
  std::string refused_callee;
  std::string refusal;
  std::map<std::string, std::set<std::string>> fates;  // By class, as in the event log. Copies may fare differently.
  bool is_lock_removed = false;
};

// A method's part of C2's code. The two VMs differ in how they call lambdas and make boxes, so such methods have no
// scope: what happens in them counts for the site that leads there.
struct Scope {
  Site& site_at(const Path& path);
  void add_inlined(const Path& path, const MethodId& callee, bool as_intrinsic);
  void add_refusal(const Path& path, const std::string& callee, const std::string& reason);
  void add_allocation(const Path& path, const std::string& class_name, const std::string& fate);
  void note_reached(const Path& path, bool is_reached);
  bool reaches(int bci) const;

  MethodId method;
  std::string_view unlisted_fate{};  // Of an allocation that the log does not mention. Empty if that says nothing.
  bool is_intrinsic = false;
  std::map<int, Site> sites{};
  std::map<int, bool> is_reached_from{};  // Each holds up to the next.
};

struct OptimizedCode {
  int id = 0;
  Scope root;
};

struct VmDecisions {
  // Keeps only the latest for each entry.
  void add_code(int osr_bci, OptimizedCode added);
  void note_tier(const MethodId& method, int tier) { tiers[method] = std::max(tiers[method], tier); }

  std::map<MethodId, int> tiers;
  std::map<MethodId, std::map<int, OptimizedCode>> code;  // By entry: the method's own comes before its loops.
  std::vector<std::pair<Path, std::string>> deoptimizations;
  int64_t deoptimization_count = 0;
  bool knows_library_tiers = true;
  bool is_complete = true;  // Its log is not cut off.
  std::optional<double> milliseconds;
  std::optional<int64_t> bytes;
  std::string warning;
};

// Of `Integer.valueOf(int)` and its kin.
bool is_boxing(const MethodId& method);
// Those whose `new` is in a method that has no scope.
bool is_box_or_lambda(const std::string& class_name);

VmDecisions decisions_in(const RunLog& log);

}  // namespace minispot::explain
