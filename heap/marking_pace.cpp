#include "heap/marking_pace.h"

#include <algorithm>
#include <cmath>

#include "base/sizes.h"

namespace minispot {
namespace {

// Of the runway. Nothing is asked of the marker before the first, and the goal holds until the second.
constexpr double kFreeShare = 0.25;
constexpr double kCalmShare = 0.75;
constexpr double kLongestStretch = 8;
constexpr double kLeastShareOfGoal = 0.25;
constexpr size_t kFewestUsualPauses = 32;
constexpr size_t kBytesForUsualPause = 16 * kMiB;

}  // namespace

double MarkingPace::share_used(size_t size) const {
  return growth(size) >= runway_ ? 1 : static_cast<double>(growth(size)) / static_cast<double>(runway_);
}

// As much is expected to be alive as was last time. The longer that proves wrong, the nearer the guess comes to all.
bool MarkingPace::is_behind(size_t size, size_t marked_bytes) const {
  const double due = (share_used(size) - kFreeShare) / (1 - kFreeShare);
  const auto usual = static_cast<double>(std::min(last_live_bytes_, size));
  const double expected = usual + (static_cast<double>(size) - usual) * due * due;
  return static_cast<double>(marked_bytes) < expected * due || share_used(size) == 1;
}

Seconds MarkingPace::next_budget(size_t size, Seconds goal, Seconds young_pause) {
  const double calm_left = (1 - share_used(size)) / (1 - kCalmShare);
  const double stretch = 1 / std::clamp(calm_left, 1 / kLongestStretch, 1.0);
  const size_t usual_pauses = kFewestUsualPauses + first_size_ / kBytesForUsualPause;
  const auto extra_pauses = static_cast<double>(std::max(++pauses_, usual_pauses) - usual_pauses);
  return std::max(goal * stretch - young_pause, goal * kLeastShareOfGoal) * std::exp2(extra_pauses / 2);
}

}  // namespace minispot
