// The samples of a run, summed by their stacks.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <unordered_map>

#include "base/function_ref.h"
#include "explain/tool/records.h"

namespace minispot::explain {

struct StackFrame {
  Place place() const { return {method->name, method->descriptor, bci, line}; }
  // The frame whose machine code this one is a part of.
  const StackFrame& host() const;

  const StackFrame* caller = nullptr;
  const Method* method = nullptr;  // Null for what is no method, which then has no callee.
  std::string_view name{};         // "Demo::test", "[collector]"
  int bci = 0;
  int line = -1;
  bool is_inlined = false;
  // The frame that answers for it: the innermost in the user's own code, or else the innermost method.
  const StackFrame* owner = nullptr;
};

// What equal samples have in common.
struct SamplePoint {
  int frame = 0;
  int tier = 0;
  int compile = 0;
  int64_t pc = 0;
  std::string class_name;  // Empty for time.

  auto operator<=>(const SamplePoint&) const = default;
};

class Profile {
 public:
  // Throws if the event is damaged.
  void add(const nlohmann::json& event, FunctionRef<const Method*(const nlohmann::json&)> method_of);

  bool is_empty() const { return samples_.empty(); }
  // These three are of the threads that run Java.
  const std::map<SamplePoint, Cost>& samples() const { return samples_; }
  const Cost& total() const { return total_; }
  int64_t time_samples() const { return time_samples_; }
  // The nanoseconds of the compilers and the collector's helpers, by their threads' names.
  const std::map<std::string_view, int64_t>& other_threads() const { return other_threads_; }
  const StackFrame& frame_of(const SamplePoint& point) const { return frames_.at(point.frame); }

 private:
  struct Code {
    const Method* method;
    std::string name;
  };

  void add_frame(const nlohmann::json& frame);
  void add_sample(const nlohmann::json& sample);

  std::unordered_map<int, Code> codes_;
  std::unordered_map<int, StackFrame> frames_;
  std::map<SamplePoint, Cost> samples_;
  Cost total_;
  int64_t time_samples_ = 0;
  std::map<std::string_view, int64_t> other_threads_;
};

}  // namespace minispot::explain
