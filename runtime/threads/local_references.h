// The slots of one thread's JNI local references: a stack that grows as it must, and whose slots never move.
//
// Each native call and each PushLocalFrame has a frame. Deleting a reference only empties its slot. Whenever a frame is
// about to outgrow a power of two, it counts its empty slots, and if there are many it fills those first. So a frame
// stays within three times the most references that it has held at once.
//
//     | a | 0 | c | d | 0 | f |
//               ^ base  ^ reuse ^ top
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "heap/mutator.h"

namespace minispot {

class LocalReferences {
 public:
  // Numbers of slots. A native method's wrapper saves this, sets `base` to `top`, and restores it on return.
  struct Frame {
    uint32_t top = 0;
    uint32_t base = 0;
    uint32_t reuse = 0;        // where the search for an empty slot goes on
    uint32_t pushed : 24 = 0;  // how many of `enclosing_` are still open
    uint32_t noted : 8 = 0;    // how many of `notes_` are of frames that are still open
  };

  // What -Xcheck:jni remembers of a frame.
  struct Notes {
    const void* native_call;
    uint32_t pushed;
    size_t capacity = 0;                   // beyond what any frame has
    const char* unchecked_call = nullptr;  // a function that may have thrown, while nobody has asked
  };

  // `object` is not null. Both throw as `new` does. A native call is known by its exit frame.
  Ref* add(const Object* object);
  void push_frame(const void* native_call);
  // Does nothing unless this native call has pushed a frame.
  void pop_frame(const void* native_call);
  // Of the present frame.
  Notes& notes(const void* native_call);
  size_t count_in_frame() const;

  bool contains(const Ref* slot) const;
  void visit(RefVisitor visitor);
  // Frees the memory that only frames which have ended needed.
  void trim();

  Frame frame;

 private:
  struct EnclosingFrame {
    Frame frame;
    const void* native_call;
  };
  // Each block is twice as large as the one before.
  static constexpr size_t kBlockCount = 24;

  Ref& at(uint32_t number) const;
  std::span<Ref> used_part_of(size_t block) const;
  Ref* find_empty_slot();
  bool is_worth_searching_again() const;
  Ref* add_slot();

  std::array<std::unique_ptr<Ref[]>, kBlockCount> blocks_;
  std::vector<EnclosingFrame> enclosing_;
  std::vector<Notes> notes_;
};

}  // namespace minispot
