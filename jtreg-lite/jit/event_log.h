// What a run's -XX:EventLog says about the compilers. A method is "p.Class::name".
#pragma once

#include "jtreg-lite/support/files.h"
#include "jtreg-lite/support/words.h"

namespace minispot::jtreg {

struct CallSite {
  std::string callee;
  bool is_inlined;
  std::string reason;
};

struct Allocation {
  std::string class_name;
  std::string state;
  std::string fate;
  std::string cause;
};

struct NodeCount {
  std::string op;
  double count;
  double frequency;
};

struct GraphSnapshot {
  std::string pass{};
  std::vector<NodeCount> nodes{};
  std::string text{};
};

struct Compilation {
  static constexpr int kTopTier = 4;

  std::string method{};
  int tier = 0;
  bool is_osr = false;
  std::string outcome{};  // "installed", "declined" or "outdated"; empty if the VM ended first.
  std::string reason{};   // Unless it was installed.
  std::vector<CallSite> calls{};
  std::vector<Allocation> allocations{};
  Words eliminated_locks{};  // Why each was.
  Words traps{};
  std::vector<GraphSnapshot> graphs{};
  std::string lir{};
  std::string assembly{};

  bool is_installed() const { return outcome == "installed"; }
};

struct RematerializedObject {
  std::string class_name;
  int locks;
};

struct Deoptimization {
  std::string method{};
  int tier = 0;
  std::string reason{};
  std::vector<RematerializedObject> objects{};
};

struct EventLog {
  std::vector<Compilation> compilations;
  std::vector<Deoptimization> deoptimizations;
};

// A last line that was cut off, as by a crash, is left out.
EventLog parse_event_log(std::string_view text);
EventLog read_event_log(const Path& file);

}  // namespace minispot::jtreg
