#include "runtime/code/debug_info_writer.h"

#include <algorithm>
#include <cstring>

#include "base/address_space.h"
#include "runtime/classes/method.h"
#include "runtime/code/debug_stream.h"

namespace minispot {
namespace {

bool is_covered_by_handler(const DebugScope& scope) {
  return std::ranges::any_of(scope.body->code.handlers(), [&](HandlerEntry entry) { return entry.covers(scope.bci); });
}

void write_values(DebugStreamWriter& out, std::span<const DebugValue> values) {
  out.number(values.size());
  for (const DebugValue& value : values) out.value(value);
}

std::span<const DebugValue> without_dead_tail(std::span<const DebugValue> values) {
  while (!values.empty() && values.back().kind == DebugValue::Kind::Dead) values = values.first(values.size() - 1);
  return values;
}

void write_scope(DebugStreamWriter& out, const DebugScope& scope) {
  out.number(scope.monitors.size());
  for (const DebugMonitor& monitor : scope.monitors) {
    out.number(monitor.eliminated);
    out.value(monitor.object);
  }
  write_values(out, without_dead_tail(scope.locals));
  write_values(out, scope.stack);
}

void write_object(DebugStreamWriter& out, const ScalarObject& object) {
  out.number(static_cast<int>(object.kind));
  out.number(low_address(object.klass));
  out.number(std::max(object.length, 0));
  out.number(object.fields.size());
  for (const ScalarField& field : object.fields) {
    out.number(static_cast<uint32_t>(field.offset));
    out.number(static_cast<int>(field.type));
    out.value(field.value);
  }
}

// Copies the rows to `next`, and moves that past them.
template <typename T>
std::span<T> append(std::byte*& next, const std::vector<T>& rows) {
  std::span<T> copy(reinterpret_cast<T*>(next), rows.size());
  std::copy(rows.begin(), rows.end(), copy.begin());
  next += copy.size_bytes();
  return copy;
}

}  // namespace

void DebugInfoWriter::add_site(const DebugSite& site) {
  auto has_monitors = [](const DebugScope& scope) { return !scope.monitors.empty(); };
  sites_.push_back({
      .return_offset = site.return_offset,
      .landing_offset = site.landing_offset,
      .position = add_positions(site.scopes),
      .references = add_references(site.references),
      .state = add_state(site),
      .resume = site.resume,
      .reason = site.reason,
      .has_handlers = std::ranges::any_of(site.scopes, is_covered_by_handler),
      .has_monitors = std::ranges::any_of(site.scopes, has_monitors),
  });
}

uint32_t DebugInfoWriter::add_positions(std::span<const DebugScope> scopes) {
  uint32_t caller = kNoPosition;
  for (const DebugScope& scope : scopes) caller = add_position(scope.body, scope.bci, caller);
  return caller;
}

uint32_t DebugInfoWriter::add_position(const MethodBody* body, int bci, uint32_t caller) {
  constexpr uint32_t kMultiplier = 65599;
  const PackedPosition position{low_address(body), caller, bci};
  const uint32_t hash = (position.body_address + caller * kMultiplier) * kMultiplier + bci;
  auto [first, last] = positions_by_hash_.equal_range(hash);
  auto known = std::find_if(first, last, [&](const auto& entry) { return positions_[entry.second] == position; });
  if (known != last) return known->second;
  positions_.push_back(position);
  return positions_by_hash_.emplace(hash, positions_.size() - 1)->second;
}

void DebugInfoWriter::add_mark(PositionMark mark) {
  while (!marks_.empty() && marks_.back().offset >= mark.offset) marks_.pop_back();
  if (marks_.empty() || marks_.back().position != mark.position) marks_.push_back(mark);
}

uint32_t DebugInfoWriter::add_references(std::span<const LiveReference> references) {
  // The collector must see each root once, however many values share it.
  std::vector<LiveReference> distinct(references.begin(), references.end());
  auto key = [](LiveReference reference) { return std::pair(reference.location.kind, reference.location.number); };
  std::ranges::sort(distinct, {}, key);
  distinct.erase(std::ranges::unique(distinct, {}, key).begin(), distinct.end());

  DebugStreamWriter out;
  out.number(distinct.size());
  for (LiveReference reference : distinct) {
    out.location(reference.location);
    out.number(reference.decoded);
  }
  return add_to_stream(out.bytes());
}

uint32_t DebugInfoWriter::add_state(const DebugSite& site) {
  DebugStreamWriter out;
  out.number(site.scopes.size());
  for (const DebugScope& scope : site.scopes) {
    DebugStreamWriter scope_out;
    write_scope(scope_out, scope);
    out.number(add_to_stream(scope_out.bytes()));
  }
  out.number(site.objects.size());
  for (const ScalarObject& object : site.objects) write_object(out, object);
  return add_to_stream(out.bytes());
}

uint32_t DebugInfoWriter::add_to_stream(const std::string& bytes) {
  auto [entry, is_new] = stream_offsets_.try_emplace(bytes, stream_.size());
  if (is_new) stream_ += bytes;
  return entry->second;
}

size_t DebugInfoWriter::packed_size() const {
  const auto bytes_in = [](const auto& rows) { return std::span(rows).size_bytes(); };
  return bytes_in(sites_) + bytes_in(positions_) + bytes_in(null_checks_) + bytes_in(marks_) + stream_.size();
}

DebugInfoTable DebugInfoWriter::copy_to(std::byte* memory) const {
  std::span<PackedSite> sites = append(memory, sites_);
  std::span<PackedPosition> positions = append(memory, positions_);
  std::span<ImplicitNullCheck> null_checks = append(memory, null_checks_);
  std::span<PositionMark> marks = append(memory, marks_);
  std::memcpy(memory, stream_.data(), stream_.size());
  std::ranges::sort(sites, {}, &PackedSite::return_offset);
  std::ranges::sort(null_checks, {}, &ImplicitNullCheck::fault_offset);
  return {sites, positions, null_checks, marks, reinterpret_cast<const uint8_t*>(memory)};
}

}  // namespace minispot
