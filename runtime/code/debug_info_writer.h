// Packs a compilation's sites. Equal inlining chains, reference maps and scopes are stored once.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/code/debug_info.h"
#include "runtime/code/debug_info_table.h"

namespace minispot {

class DebugInfoWriter {
 public:
  // In any order. Nothing that `site` points to is needed afterwards.
  void add_site(const DebugSite& site);
  void add_implicit_null_check(ImplicitNullCheck check) { null_checks_.push_back(check); }
  // Returns its index. `caller` is another's, or kNoPosition.
  uint32_t add_position(const MethodBody* body, int bci, uint32_t caller);
  // In the order of the code. It overrides the marks that are not before it.
  void add_mark(PositionMark mark);

  // For installation: the bytes that `copy_to` needs, at a multiple of 4.
  size_t packed_size() const;
  DebugInfoTable copy_to(std::byte* memory) const;

  // For base/packing.h, once all sites are added.
  void transfer(auto& archive) { archive(sites_, positions_, null_checks_, marks_, stream_); }

 private:
  uint32_t add_positions(std::span<const DebugScope> scopes);
  uint32_t add_references(std::span<const LiveReference> references);
  uint32_t add_state(const DebugSite& site);
  uint32_t add_to_stream(const std::string& bytes);

  std::vector<PackedSite> sites_;
  std::vector<PackedPosition> positions_;
  std::vector<ImplicitNullCheck> null_checks_;
  std::vector<PositionMark> marks_;
  std::string stream_;
  std::unordered_map<std::string, uint32_t> stream_offsets_;
  std::unordered_multimap<uint32_t, uint32_t> positions_by_hash_;
};

}  // namespace minispot
