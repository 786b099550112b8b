#include "image/cache_filling.h"

#include <algorithm>
#include <ctime>
#include <map>

#include "base/flags.h"
#include "jit/portable_code.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/saved_profile.h"
#include "vm/tiering.h"

namespace minispot::image {
namespace {

// Installing code costs about as much as interpreting this many calls or back edges.
constexpr int64_t kHeatWorthSaving = 20;
// A class that so many fills in a row have not seen is most likely from an older jar.
constexpr uint32_t kMaxIdleFills = 3;
// A run has outgrown its cache if it missed once for so many hits.
constexpr size_t kHitsPerMiss = 20;

uint32_t saturated(int64_t count) { return std::clamp<int64_t>(count, 0, UINT32_MAX); }

class CacheFiller {
 public:
  explicit CacheFiller(CachedRun& run) : run_(run), old_(run.file) {
    for (const CompiledMethod* code : all_compiled_methods()) {
      if (run.is_fixed_code(code)) have_code_in_image_.insert(code->body);
    }
  }

  CacheDraft fill() && {
    for_each_class([&](Class& klass) {
      if (!klass.has_fixed_address()) return;
      if (klass.placement != Placement::InBootImage) add_loaded_class(klass);
      for (Method& method : klass.methods) add_loaded_method(method.body());
    });
    keep_other_classes();
    keep_other_methods();
    return std::move(draft_);
  }

 private:
  RecordId keep(RecordId id) { return draft_.add_record(old_.record(id)); }

  void add_class(const CachedClass& entry) {
    draft_.classes.push_back(entry);
    class_ends_.emplace(entry.address + entry.size, entry.address);
  }

  bool lies_in_added_class(uint32_t address) const {
    const auto next_end = class_ends_.upper_bound(address);
    return next_end != class_ends_.end() && next_end->second <= address;
  }

  void add_loaded_class(Class& klass) {
    CachedClass entry = run_.placed.at(&klass);
    entry.idle_fills = 0;
    entry.verdict = keep(entry.verdict);
    if (entry.verdict == RecordId::None && klass.file != nullptr && !klass.loader->is_boot()) {
      if (auto verdict = verify_without_loading(klass)) entry.verdict = draft_.add(*verdict);
    }
    add_class(entry);
  }

  void add_loaded_method(MethodBody& body) {
    if (!body.method->has_bytecode()) return;
    const CachedMethod* found = old_.find_method(low_address(&body));
    const CachedMethod old = found != nullptr ? *found : CachedMethod{low_address(&body)};
    CachedMethod entry = old;
    entry.code = is_worth_compiling(body) ? compile(body) : keep(old.code);
    if (has_learned(body, old)) {
      run_.recall_profile(body);
      entry.profile = draft_.add(save_profile(body));
      entry.profiled_invocations = saturated(body.profile->invocation_count());
      entry.profiled_back_edges = saturated(body.profile->back_edge_count());
    } else {
      entry.profile = keep(old.profile);
    }
    if (entry.code != RecordId::None || entry.profile != RecordId::None) draft_.methods.push_back(entry);
    seen_bodies_.insert(entry.body);
  }

  bool is_worth_compiling(const MethodBody& body) const {
    const Class& holder = *body.method->holder;
    if (!holder.is_linked() || body.method->is_class_initializer() || have_code_in_image_.contains(&body)) return false;
    return total_heat(body) >= kHeatWorthSaving || (flags.AOTCompileAll && !holder.loader->is_boot());
  }

  // Otherwise the old profile is the better one: it also has the classes that were not linked when it was recalled.
  static bool has_learned(const MethodBody& body, const CachedMethod& old) {
    const MethodProfile* own = body.profile;
    if (own == nullptr) return false;
    return old.profile == RecordId::None || own->recompilations != 0 ||
           own->invocation_count() > old.profiled_invocations || own->back_edge_count() > old.profiled_back_edges;
  }

  RecordId compile(MethodBody& body) {
    uint64_t& end = run_.facts.end;
    // More than the confirmations of the largest method, with all that it inlines.
    if (end + kMiB / 8 > run_.places.end()) return RecordId::None;
    PortableCode portable;
    portable.counters = reinterpret_cast<MethodCounters*>(end);
    portable.next_confirmation = reinterpret_cast<bool*>(portable.counters + 1);
    if (!compile_for_later_runs(body, portable) || !run_.prepare_for_saving(portable)) return RecordId::None;
    end = align_up(reinterpret_cast<uintptr_t>(portable.next_confirmation), alignof(MethodCounters));
    return draft_.add(portable);
  }

  // The address of a class that is dropped is not used again, since saved code and profiles may still name it.
  void keep_other_classes() {
    for (CachedClass entry : old_.classes()) {
      entry.idle_fills = run_.placed_hashes.contains(entry.hash) ? 0 : entry.idle_fills + 1;
      if (lies_in_added_class(entry.address) || entry.idle_fills > kMaxIdleFills) continue;
      entry.verdict = keep(entry.verdict);
      add_class(entry);
    }
  }

  void keep_other_methods() {
    for (CachedMethod entry : old_.methods()) {
      if (seen_bodies_.contains(entry.body) || !lies_in_added_class(entry.body)) continue;
      entry.code = keep(entry.code);
      entry.profile = keep(entry.profile);
      draft_.methods.push_back(entry);
    }
  }

  CachedRun& run_;
  const CacheFile& old_;
  CacheDraft draft_;
  std::unordered_set<const MethodBody*> have_code_in_image_;
  std::unordered_set<uint32_t> seen_bodies_;
  std::map<uint32_t, uint32_t> class_ends_;  // each with its start
};

}  // namespace

bool has_outgrown_cache(const CachedRun& run) {
  if (run.file.has_shown_damage()) return true;
  size_t misses = run.new_classes;
  for (const CompiledMethod* code : all_compiled_methods()) {
    if (run.is_fixed_code(code) || code->is_portable || !code->body->method->holder->has_fixed_address()) continue;
    const CachedMethod* entry = run.file.find_method(low_address(code->body));
    if (entry == nullptr || (code->body->profile != nullptr && entry->profile == RecordId::None)) misses++;
  }
  return misses * kHitsPerMiss > run.placed.size() - run.new_classes + run.installed_methods;
}

std::string write_cache(CachedRun& run, const std::string& path, const std::string& key) {
  CacheDraft draft = CacheFiller(run).fill();
  run.facts.fills++;
  run.facts.filled_at = time(nullptr);
  return draft.write(path, key, run.facts);
}

}  // namespace minispot::image
