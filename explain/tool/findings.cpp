#include "explain/tool/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "explain/tool/phrases.h"
#include "explain/tool/why.h"

namespace minispot::explain {
namespace {

struct Weighed {
  const SamplePoint* point;
  const StackFrame* frame;
  int64_t amount;
};

// The samples of one finding.
struct Group {
  int64_t amount = 0;
  std::vector<Weighed> samples;
};

template <typename KeyOf>
std::vector<Group> heaviest_groups(const std::vector<Weighed>& samples, size_t most, KeyOf key_of) {
  std::map<decltype(key_of(samples.front())), Group> by_key;
  for (const Weighed& sample : samples) {
    Group& group = by_key[key_of(sample)];
    group.amount += sample.amount;
    group.samples.push_back(sample);
  }
  std::vector<Group> groups;
  for (auto& [key, group] : by_key) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater(), &Group::amount);
  groups.resize(std::min(groups.size(), most));
  return groups;
}

template <typename KeyOf>
Group heaviest_part(const Group& group, KeyOf key_of) {
  return heaviest_groups(group.samples, 1, key_of).front();
}

// A sample in the code that ran most of the group.
Weighed typical_of(const Group& group) {
  const Group in_tier = heaviest_part(group, [](const Weighed& each) { return each.point->tier; });
  return std::ranges::max(in_tier.samples, {}, &Weighed::amount);
}

// What the owner of the frame has called, passing over the glue of lambdas and method handles. Null for the owner.
const StackFrame* callee_of_owner(const StackFrame& leaf) {
  const StackFrame* callee = nullptr;
  for (const StackFrame* frame = &leaf; frame != leaf.owner; frame = frame->caller) {
    const bool is_linking = frame->name.starts_with("java.lang.invoke.MethodHandleNatives::");
    if (callee == nullptr || is_linking || !is_glue(frame->name)) callee = frame;
  }
  return callee;
}

std::string frame_text(const StackFrame& frame) {
  return frame.line >= 0 ? fmt::format("{} line {}", frame.name, frame.line) : std::string(frame.name);
}

class Adviser {
 public:
  Adviser(const RunLog& log, const Group& group, int64_t total) : log_(log), group_(group) {
    finding_.share = static_cast<double>(group.amount) / static_cast<double>(total);
    finding_.frame = group.samples.front().frame->owner;
    finding_.title = frame_text(*finding_.frame);
  }

  Finding on_time() {
    if (finding_.frame->method == nullptr) {
      if (finding_.title == "[collector]") say_cure("allocate less, or give the heap more room with -Xmx");
      return finding_;
    }
    const Group part = heaviest_part(group_, [](const Weighed& each) {
      const StackFrame* callee = callee_of_owner(*each.frame);
      return callee != nullptr ? callee->name : "";
    });
    const Weighed typical = typical_of(part);
    const Compilation* compilation = compilation_of(typical);
    const StackFrame* callee = callee_of_owner(*typical.frame);
    if (callee != nullptr)
      say(fmt::format("{} of that is in {}.", percent_text(part.amount, group_.amount), callee->name));
    if (typical.point->tier != kC2Tier) {
      tell_of_slow_tier(typical);
    } else if (compilation != nullptr) {
      say(fmt::format("It runs as C2's code, in #{} of {}.", compilation->id, compilation->method->name));
      const auto is_on_the_line = [&](const Call& call) {
        return call.path.back().method == finding_.frame->method->name && call.path.back().line == finding_.frame->line;
      };
      const std::optional<Call> call = callee == nullptr ? refusal_in(*compilation, is_on_the_line) : std::nullopt;
      if (call) tell_of_refusal(*call);
    }
    if (callee != nullptr && callee->method != nullptr && is_own_code(finding_.frame->method->name))
      say_cure("call it less often or with less data, or choose a method that does less");
    return finding_;
  }

  Finding on_bytes() {
    const Weighed typical = typical_of(group_);
    finding_.title = without_addresses(fmt::format("new {}, {}", typical.point->class_name, finding_.title));
    if (typical.frame->method == nullptr) return finding_;
    if (const StackFrame* callee = callee_of_owner(*typical.frame))
      say(fmt::format("It is made within {}.", callee->name));
    const Compilation* compilation = compilation_of(typical);
    if (typical.point->tier != kC2Tier) {
      tell_of_slow_tier(typical);
    } else if (const auto verdict = compilation != nullptr ? verdict_on(typical, *compilation) : std::nullopt) {
      tell_of_escape(*verdict, *typical.frame, *compilation);
    }
    return finding_;
  }

 private:
  void say(std::string note) { finding_.notes.push_back(without_addresses(std::move(note))); }
  void say_cure(const std::string& cure) {
    if (!cure.empty()) say(fmt::format("Cure: {}.", cure));
  }

  // The library's code from the boot image has none in the log.
  const Compilation* compilation_of(const Weighed& sample) {
    const auto entry = log_.compilations().find(sample.point->compile);
    if (entry == log_.compilations().end()) return nullptr;
    if (entry->second.method == finding_.frame->method) finding_.compilation = &entry->second;
    return &entry->second;
  }

  void tell_of_slow_tier(const Weighed& typical) {
    const Method* method = typical.frame->host().method;
    if (method == nullptr || !method->definition_line) return;  // It is native.
    const bool got_there = method->is_optimized() || !optimized_hosts(*method).empty();
    say(fmt::format("It mostly ran {}, which {}.", typical.point->tier == 0 ? "in the interpreter" : "as C1's code",
                    typical.point->class_name.empty() ? "is slower than C2's code" : "removes no allocation"));
    if (got_there) say("C2 compiled it too, so a longer run may differ.");
    if (!got_there && !method->is_library) say(obstacle_text(*method, log_));
  }

  std::optional<Call> refusal_in(const Compilation& compilation, FunctionRef<bool(const Call&)> is_wanted) const {
    for (const Call& call : log_.read_decisions(compilation).calls) {
      if (!call.inlined && is_wanted(call)) return call;
    }
    return std::nullopt;
  }

  void tell_of_refusal(const Call& call) {
    say(refusal_text(call) + ".");
    say_cure(cure_text(call, log_));
  }

  // On that very copy of the `new`.
  std::optional<Allocation> verdict_on(const Weighed& sample, const Compilation& compilation) const {
    std::vector<Place> callers;
    for (const StackFrame* frame = sample.frame; frame != &sample.frame->host(); frame = frame->caller) {
      if (frame->caller->method != nullptr) callers.push_back(frame->caller->place());
    }
    for (const Allocation& each : log_.read_decisions(compilation).allocations) {
      if (!each.is_removed() && each.place == sample.frame->place() && each.callers == callers) return each;
    }
    return std::nullopt;
  }

  void tell_of_escape(Allocation verdict, const StackFrame& frame, const Compilation& compilation) {
    verdict.cause_callers.clear();  // `why` has room for them.
    const std::string cause = cause_text(verdict, *finding_.frame->method);
    const StackFrame* caller = frame.host().caller;
    std::optional<Call> refusal;
    if (verdict.cause == "returned" && caller != nullptr && caller->method != nullptr) {
      say(fmt::format("It is {} to {}, which did not inline the call.", cause, frame_text(*caller)));
      const Method* host = caller->host().method;
      if (host == nullptr || !host->is_optimized()) return say("C2 has not compiled that caller.");
      refusal =
          refusal_in(*host->best_compilation(), [&](const Call& call) { return call.path.back() == caller->place(); });
    } else {
      say(fmt::format("It is {}.", cause));
      refusal = refusal_in(compilation, [&](const Call& call) { return call.path.back() == verdict.cause_place; });
    }
    refusal ? tell_of_refusal(*refusal) : say_cure(cure_text(verdict));
  }

  const RunLog& log_;
  const Group& group_;
  Finding finding_;
};

std::vector<Finding> findings_by(const RunLog& log, int64_t Cost::*measure, size_t most, Finding (Adviser::*advise)()) {
  std::vector<Weighed> samples;
  for (const auto& [point, cost] : log.profile().samples()) {
    if (cost.*measure > 0) samples.push_back({&point, &log.profile().frame_of(point), cost.*measure});
  }
  const auto line_of = [](const Weighed& each) {
    return std::tuple(each.frame->owner->name, each.frame->owner->line, std::string_view(each.point->class_name));
  };
  std::vector<Finding> findings;
  for (const Group& group : heaviest_groups(samples, most, line_of)) {
    findings.push_back((Adviser(log, group, log.profile().total().*measure).*advise)());
  }
  return findings;
}

}  // namespace

std::vector<Finding> hot_lines(const RunLog& log, size_t most) {
  return findings_by(log, &Cost::nanoseconds, most, &Adviser::on_time);
}

std::vector<Finding> heavy_allocations(const RunLog& log, size_t most) {
  return findings_by(log, &Cost::bytes, most, &Adviser::on_bytes);
}

}  // namespace minispot::explain
