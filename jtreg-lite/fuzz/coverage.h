// How far the generated programs got into the compilers.
#pragma once

#include <map>
#include <mutex>

#include "jtreg-lite/jit/event_log.h"

namespace minispot::jtreg {

class Coverage {
 public:
  // Counts what concerns the methods whose full names start with `prefix`. Any thread may call it.
  void add(const RunLog& log, std::string_view prefix);

  std::string report() const;

 private:
  void add(const RunLog& log, const Compilation& compilation);

  std::mutex mutex_;
  size_t top_tier_methods_ = 0;
  size_t top_tier_compilations_ = 0;
  size_t osr_compilations_ = 0;
  size_t vectorized_ = 0;
  size_t eliminated_locks_ = 0;
  size_t rematerialized_ = 0;
  size_t relocked_ = 0;
  std::map<std::string, size_t> fates_;
  std::map<std::string, size_t> deoptimizations_;
  std::map<std::string, size_t> declined_;
};

}  // namespace minispot::jtreg
