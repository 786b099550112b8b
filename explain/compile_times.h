// Sums up the compilers' work by tier, for CITime.
#pragma once

#include <array>
#include <mutex>
#include <string>

#include "base/events.h"

namespace minispot {

class CompileTimes : public EventListener {
 public:
  static constexpr EventMask kInterests = mask_of(EventKind::CompileStarted) | mask_of(EventKind::CompileFinished);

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

  std::mutex mutex_;
  std::array<Totals, 5> by_tier_;
};

}  // namespace minispot
