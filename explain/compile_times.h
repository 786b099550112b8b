// Sums up the compilers' work by tier, and C2's by pass, for CITime.
#pragma once

#include <array>
#include <mutex>
#include <string>
#include <vector>

#include "base/events.h"

namespace minispot {

class CompileTimes : public EventListener {
 public:
  static constexpr EventMask kInterests =
      mask_of(EventKind::CompileStarted) | mask_of(EventKind::CompileFinished) | mask_of(EventKind::GraphAfterPass);

  void on_event(AnyEvent event) override;
  std::string table();

 private:
  struct Totals {
    int installed = 0;
    int not_installed = 0;
    size_t bytecodes = 0;
    size_t code_size = 0;
    double milliseconds = 0;
  };

  void charge_pass(std::string_view pass);

  std::mutex mutex_;
  std::array<Totals, 5> by_tier_;
  std::vector<std::pair<std::string, double>> by_pass_;  // milliseconds, in the order of first runs
};

}  // namespace minispot
