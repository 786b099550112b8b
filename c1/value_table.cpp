#include "c1/value_table.h"

#include <algorithm>

namespace minispot::c1 {

Partition partition_of_field(int32_t offset) {
  constexpr int kFirst = static_cast<int>(Partition::FirstOfFields);
  return static_cast<Partition>(kFirst + offset / sizeof(int32_t) % (kPartitionCount - kFirst));
}

ValueTable::ValueTable(lir::Builder& lir) : lir_(lir), tree_(lir.arena()), path_(lir.arena()) {
  node_of(lir.current()).depth = 0;
  path_.push_back(lir.current());
}

// A key has addresses in it, so its hash differs between runs, and must not decide whether it is found. The keys of a
// bucket form a tree, in which the hash's further bits lead the way.
ValueTable::Entry*& ValueTable::newest_of(const Key& key) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t hash = (Key::operand(key.first) + static_cast<uint64_t>(key.op)) * kGoldenRatio;
  hash = (hash + key.second + (uint64_t{key.version} << 16)) * kGoldenRatio;
  Entry** place = &buckets_[hash >> (64 - kBucketBits)];
  for (hash <<= kBucketBits; *place != nullptr && (*place)->key != key; hash <<= 1)
    place = &(*place)->others[hash >> 63];
  return *place;
}

Value ValueTable::find(const Key& key) {
  // Old entries seldom help, and a bound keeps a huge method's compile time linear.
  constexpr int kMaxEntriesSearched = 16;
  const Entry* entry = newest_of(key);
  for (int searched = 0; entry != nullptr && searched < kMaxEntriesSearched; entry = entry->older, searched++) {
    if (dominates_current(entry->block)) return entry->value;
  }
  return nullptr;
}

void ValueTable::add(const Key& key, Value value, const Block* block) {
  Entry*& newest = newest_of(key);
  newest =
      lir_.arena().make<Entry>(key, value, block, newest, newest != nullptr ? newest->others : std::array<Entry*, 2>{});
}

ValueTable::TreeNode& ValueTable::node_of(const Block* block) {
  if (block->id >= tree_.size()) tree_.resize(2 * lir_.graph().block_count);
  return tree_[block->id];
}

const Block* ValueTable::common_dominator(const Block* first, const Block* second) {
  while (first != second) {
    const Block*& deeper = node_of(first).depth > node_of(second).depth ? first : second;
    deeper = node_of(deeper).parent;
  }
  return first;
}

// The LIR's builder starts a block itself after a call with a handler, so a predecessor may be new here too.
void ValueTable::place(const Block* block) {
  if (node_of(block).depth >= 0) return;
  const Block* parent = nullptr;
  for (const Block* predecessor : block->predecessors) {
    place(predecessor);
    parent = parent == nullptr ? predecessor : common_dominator(parent, predecessor);
  }
  const int depth = node_of(parent).depth + 1;
  node_of(block) = {parent, depth};
}

void ValueTable::enter_block() {
  const Block* block = lir_.current();
  place(block);
  path_.resize(node_of(block).depth + 1);
  // Up the tree, to where the new path joins the old one.
  while (path_[node_of(block).depth] != block) {
    path_[node_of(block).depth] = block;
    block = node_of(block).parent;
  }
}

void ValueTable::enter_block_of_unknown_dominator() {
  node_of(lir_.current()) = {path_.front(), 1};
  enter_block();
}

bool ValueTable::dominates_current(const Block* block) {
  if (block == path_.front()) return true;
  if (path_.back() != lir_.current()) enter_block();
  const int depth = node_of(block).depth;
  return depth >= 0 && depth < std::ssize(path_) && path_[depth] == block;
}

void ValueTable::merge_versions(const Versions& other) {
  last_version_++;
  for (int i = 0; i < kPartitionCount; i++) {
    if (versions_[i] != other[i]) versions_[i] = last_version_;
  }
}

void ValueTable::note_any_write() {
  std::fill(versions_.begin() + static_cast<int>(Partition::Registers) + 1, versions_.end(), ++last_version_);
}

}  // namespace minispot::c1
