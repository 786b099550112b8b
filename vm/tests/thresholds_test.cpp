#include "vm/thresholds.h"

#include <doctest/doctest.h>

#include <random>

#include "base/flags.h"

namespace minispot {
namespace {

// Counts as generated code does, and asks the thresholds only when a countdown runs out.
class CountedMethod {
 public:
  explicit CountedMethod(const Thresholds& thresholds) : thresholds_(thresholds) { refill(); }

  // Each tells whether the event was found to be hot.
  bool call() {
    heat.invocations++;
    return --calls_left_ == 0 && refill() && thresholds_.is_method_hot(heat);
  }
  bool loop() {
    heat.back_edges++;
    return --back_edges_left_ == 0 && refill() && thresholds_.is_loop_hot(heat);
  }

  Heat heat{};
  int reviews = 0;

 private:
  bool refill() {
    reviews++;
    calls_left_ = thresholds_.invocations_until_review(heat);
    back_edges_left_ = thresholds_.back_edges_until_review(heat);
    return true;
  }

  Thresholds thresholds_;
  int64_t calls_left_ = 0;
  int64_t back_edges_left_ = 0;
};

int64_t calls_until_hot(const Thresholds& thresholds, int back_edges_per_call) {
  CountedMethod method(thresholds);
  while (!method.call()) {
    for (int i = 0; i < back_edges_per_call; i++) method.loop();
  }
  CHECK(method.reviews < 50);
  return method.heat.invocations;
}

int64_t back_edges_until_hot(const Thresholds& thresholds) {
  CountedMethod method(thresholds);
  method.call();
  while (!method.loop()) continue;
  return method.heat.back_edges;
}

Flags hotspot_flags() {
  Flags result;
  result.Tier3InvocationThreshold = 200;
  result.Tier3MinInvocationThreshold = 100;
  result.Tier3CompileThreshold = 2000;
  result.Tier3BackEdgeThreshold = 60000;
  return result;
}

TEST_CASE("without tiering, calls and back edges together reach CompileThreshold") {
  const Thresholds thresholds = Thresholds::for_only_compiler(Flags());
  CHECK(calls_until_hot(thresholds, 0) == 10000);
  CHECK(calls_until_hot(thresholds, 9) == 1001);
  CHECK(back_edges_until_hot(thresholds) == 10700);
  CHECK(calls_until_hot(Thresholds::for_interpreter_profile(Flags()), 0) == 3300);
}

TEST_CASE("with tiering, back edges count only after the least number of calls") {
  const Thresholds thresholds = Thresholds::for_tier3(hotspot_flags());
  CHECK(calls_until_hot(thresholds, 0) == 200);
  CHECK(calls_until_hot(thresholds, 15) == 126);
  CHECK(calls_until_hot(thresholds, 100) == 100);
  CHECK(back_edges_until_hot(thresholds) == 60000);
}

TEST_CASE("CompileThresholdScaling multiplies every threshold") {
  Flags scaled = hotspot_flags();
  scaled.CompileThresholdScaling = 0.5;
  CHECK(calls_until_hot(Thresholds::for_tier3(scaled), 0) == 100);
  CHECK(back_edges_until_hot(Thresholds::for_only_compiler(scaled)) == 5350);
}

TEST_CASE("no mix of events passes a threshold unnoticed") {
  std::mt19937 random(1);
  for (const Thresholds& thresholds :
       {Thresholds::for_only_compiler(Flags()), Thresholds::for_tier3(hotspot_flags())}) {
    for (unsigned events_per_call = 1; events_per_call < 200; events_per_call += 7) {
      CountedMethod method(thresholds);
      bool agrees = true;
      for (bool is_hot = false; agrees && !is_hot;) {
        const bool is_call = random() % events_per_call == 0;
        is_hot = is_call ? method.call() : method.loop();
        agrees = is_hot == (is_call ? thresholds.is_method_hot(method.heat) : thresholds.is_loop_hot(method.heat));
      }
      CHECK(agrees);
    }
  }
}

TEST_CASE("a count halves in each half-life") {
  CHECK(decayed(1000, 0) == 1000);
  CHECK(decayed(1000, 2) == 250);
  CHECK(decayed(1000, 500) == 0);
}

}  // namespace
}  // namespace minispot
