// The tags of a StackMapTable (JVMS 4.7.4).
#pragma once

#include <cstdint>

namespace minispot::verifier {

// The first tag of each form of frame.
enum FrameForm : uint8_t {
  kSame = 0,
  kOneOnStack = 64,
  kReserved = 128,
  kOneOnStackExtended = 247,
  kSameExtended = 251,  // Just below it are the forms that chop locals, and just above those that append.
  kFull = 255,
};

enum class Item : uint8_t { Top, Integer, Float, Double, Long, Null, UninitializedThis, Object, Uninitialized };

}  // namespace minispot::verifier
