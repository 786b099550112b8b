#include "heap/full_collection.h"

#include <cstring>

#include "heap/marker.h"
#include "heap/root_group.h"

namespace minispot {
namespace {

// What is moved at once is still in the cache from its update.
constexpr size_t kLongestRun = 16 * kKiB;

// Where the marked words go. An object's new address is that of the first marked word in its block, plus the marked
// words before it there, so objects need no forwarding pointer.
//
//     a block's bits:  11 000 111 0 11      the last object goes to the block's destination + 5 words
//
// After Kermany and Petrank, "The Compressor", PLDI 2006.
class Destinations {
 public:
  // `table` has an entry for each block of `heap`.
  Destinations(AddressRange heap, const WordMap& marks, Ref* table)
      : first_word_(word_at(heap.start)), marks_(marks), table_(table) {}

  // Places the marked words of `range`, which starts a block, at `destination`. Returns their end.
  uintptr_t plan(AddressRange range, uintptr_t destination) {
    for (uintptr_t block = range.start; block < range.end(); block += WordMap::kBlockBytes) {
      entry_of(word_at(block)) = word_at(destination);
      destination += size_t{marks_.count_in_block(word_at(block))} << kRefShift;
    }
    return destination;
  }

  Ref of(Ref ref) const { return entry_of(ref) + marks_.count_before(ref); }

 private:
  Ref& entry_of(Ref word) const { return table_[(word - first_word_) / WordMap::kBlockWords]; }

  const Ref first_word_;
  const WordMap& marks_;
  Ref* const table_;
};

class Compactor {
 public:
  Compactor(Generations& generations, const WordMap& marks, Ref* work)
      : generations_(generations),
        heap_(generations.range()),
        moving_(heap_),
        marks_(marks),
        destinations_(heap_, marks, work) {
    moving_.start = marks.next_clear(generations.old.start(), generations.old.top());
    moving_.size = heap_.end() - moving_.start;
  }

  void run(RootSet& roots) {
    uintptr_t new_top = generations_.old.start();
    for (const Space* space : generations_.spaces_in_use()) new_top = destinations_.plan(space->used_range(), new_top);
    update_roots(roots);
    uintptr_t destination = generations_.old.start();
    for (const Space* space : generations_.spaces_in_use()) destination = slide(space->used_range(), destination);
    ASSERT(destination == new_top);

    const uintptr_t cards_end = align_up(generations_.old.top(), kCardSize);
    std::fill(card_of(generations_.old.start()), card_of(cards_end), kCleanCard);
    for (Space* space : generations_.spaces_in_use()) space->clear();
    generations_.old.forget_gaps();
    generations_.old.set_top(new_top);
  }

 private:
  void update(Ref& slot) const {
    if (moving_.contains(address_of(slot))) slot = destinations_.of(slot);
  }

  void update_or_clear(Ref& slot) const {
    if (moving_.contains(address_of(slot))) slot = marks_.has(slot) ? destinations_.of(slot) : 0;
  }

  void update_roots(RootSet& roots) const {
    roots.visit_strong([this](Ref& slot) { update(slot); });
    roots.visit_weak([this](Ref& slot) { update_or_clear(slot); });
    RootGroup::for_each([this](RootGroup& group) { group.visit([this](Ref& slot) { update(slot); }); });
  }

  // Moves each run of adjacent live objects in one piece, once their references are updated.
  uintptr_t slide(AddressRange range, uintptr_t destination) {
    const uintptr_t end = range.end();
    for (uintptr_t start = marks_.next_set(range.start, end); start < end;) {
      const bool moves = destination != start;
      uintptr_t address = start;
      do {
        const size_t size = update_fields(object_at(address));
        if (moves) generations_.old.starts.record(destination + (address - start), size);
        address += size;
      } while (address < end && address - start < kLongestRun && marks_.has(word_at(address)));
      if (moves) std::memmove(object_at(destination)->address_at<char>(0), object_at(start), address - start);
      destination += address - start;
      start = marks_.next_set(address, end);
    }
    return destination;
  }

  // Returns the object's size.
  [[gnu::always_inline]] size_t update_fields(const Object* object) const {
    const ClassShape& shape = *object->shape();
    const auto update_field = [this](Ref & slot) __attribute__((always_inline)) { update(slot); };
    if (is_small_instance(shape)) [[likely]] {
      for_each_near_reference(object, shape, update_field);
      return shape.instance_size;
    }
    for_each_reference(object, shape, update_field);
    return object->size();
  }

  Generations& generations_;
  const AddressRange heap_;
  AddressRange moving_;  // What lies before the first gap stays, and references to it are not written.
  const WordMap& marks_;
  Destinations destinations_;
};

}  // namespace

void collect_full(Generations& generations, References& references, RootSet& roots, int64_t soft_lifetime,
                  WordMap& marks, Ref* work) {
  Marker marker(generations.range(), marks, work, references, soft_lifetime);
  marker.trace_roots(roots, kForever);
  marker.finish();
  Compactor(generations, marks, work).run(roots);
}

}  // namespace minispot
