// What is already computed, loaded or checked on every path to the block that is being built.
//
//     if (a[i] > 0) sum += a[i];      // one null check, one length, one range check, one load
//
// An entry counts if the block that made it dominates the current one. Blocks are built after their forward
// predecessors, so the dominator tree grows along with the graph. Memory is split into a few partitions, each with a
// version that a write replaces; a load's key holds the version, so nothing is ever removed.
//
// After the dominator-based method in Briggs, Cooper and Simpson, "Value numbering", 1997.
#pragma once

#include <array>

#include "jit/lir/builder.h"

namespace minispot::c1 {

using lir::Block;
using lir::Op;
using lir::Value;

struct Key {
  Op op;
  uint8_t variant = 0;  // a type, where the operation alone does not decide the result
  uint32_t version = 0;
  const void* first = nullptr;
  int64_t second = 0;

  static int64_t operand(const void* pointer) { return reinterpret_cast<intptr_t>(pointer); }
  bool operator==(const Key&) const = default;
};

// Places in different partitions never overlap.
enum class Partition : uint8_t {
  // No memory, but a call changes it too: a result is cheaper to compute again than to save across a call.
  Registers,
  PrimitiveElements,
  ReferenceElements,
  FirstOfFields,
};
inline constexpr int kPartitionCount = 12;
using Versions = std::array<uint32_t, kPartitionCount>;

Partition partition_of_field(int32_t offset);

class ValueTable {
 public:
  explicit ValueTable(lir::Builder& lir);

  // Null if there is no entry.
  Value find(const Key& key);
  void add(const Key& key, Value value) { add(key, value, lir_.current()); }
  // `block` may be one that is not started yet.
  void add(const Key& key, Value value, const Block* block);
  // `make` starts no block. A constant serves every block.
  template <typename Make>
  Value find_or_add(const Key& key, Make make) {
    if (Value known = find(key)) return known;
    Value value = make();
    const bool is_constant = key.op == Op::Constant || key.op == Op::ObjectConstant;
    add(key, value, is_constant ? lir_.graph().blocks.front() : lir_.current());
    return value;
  }

  // For the block that was just started, before a back edge reaches it.
  void enter_block();
  // The same, if edges that it does not dominate may reach it later.
  void enter_block_of_unknown_dominator();

  uint32_t version_of(Partition partition) const { return versions_[static_cast<int>(partition)]; }
  const Versions& versions() const { return versions_; }
  void set_versions(const Versions& versions) { versions_ = versions; }
  void merge_versions(const Versions& other);
  void note_write(Partition partition) { versions_[static_cast<int>(partition)] = ++last_version_; }
  void note_any_write();
  void note_call() { versions_.fill(++last_version_); }

 private:
  struct Entry {
    Key key;
    Value value;
    const Block* block;
    const Entry* older;  // with the same key
    std::array<Entry*, 2> others;
  };
  struct TreeNode {
    const Block* parent = nullptr;
    int depth = -1;  // until the block is placed in the tree
  };
  static constexpr int kBucketBits = 9;

  Entry*& newest_of(const Key& key);
  TreeNode& node_of(const Block* block);
  void place(const Block* block);
  const Block* common_dominator(const Block* first, const Block* second);
  bool dominates_current(const Block* block);

  lir::Builder& lir_;
  std::array<Entry*, 1 << kBucketBits> buckets_{};
  ArenaVector<TreeNode> tree_;      // by block id
  ArenaVector<const Block*> path_;  // from the entry down the tree to the current block
  Versions versions_{};
  uint32_t last_version_ = 0;
};

}  // namespace minispot::c1
