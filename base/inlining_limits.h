// The limits of C2's inlining that no flag sets. The event log names them, so that a refusal can be explained.
#pragma once

namespace minispot {

// The worth that a call needs doubles with so many inlined bytecodes.
inline constexpr int kBytesToDoubleThreshold = 750;
inline constexpr int kMaxNodesForInlining = 30'000;

}  // namespace minispot
