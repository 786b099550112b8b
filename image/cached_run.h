// A run with an application cache: gives classes their fixed addresses, and serves what the file knows of them.
#pragma once

#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "base/address_space.h"
#include "image/cache_file.h"
#include "runtime/earlier_runs.h"

namespace minispot {
struct PortableCode;
}

namespace minispot::image {

class CachedRun final : public EarlierRuns {
 public:
  // `places` is zeroed memory. New classes get a place only if the run `may_fill` a cache.
  CachedRun(const CacheFile& file, AddressRange places, bool may_fill);

  Class* place(ByteSpan bytes, ByteSpan circumstances, FunctionRef<Class*(MetadataArena&)> build) override;
  std::optional<std::vector<AssumedSubtype>> verdict_on(const Class& klass) override;
  void install_code(MethodBody& body, FunctionRef<bool(MethodCounters&)> move_counters) override;
  std::optional<HeatCounters> profiled_heat(const MethodBody& body) override;
  void recall_profile(MethodBody& body) override;

  // Gives the code the form in which `install_code` reads it. False if it would not run in another process.
  bool prepare_for_saving(PortableCode& portable) const;
  // Whether it lies in the boot image, or among the stubs.
  bool is_fixed_code(const void* address) const { return low_address(address) < end_of_fixed_code_; }

  // The rest is for filling, when no other thread runs.
  const CacheFile& file;
  const AddressRange places;
  CacheFacts facts;
  std::unordered_map<const Class*, CachedClass> placed;  // in this run, and perhaps unloaded since
  std::unordered_set<uint64_t> placed_hashes;
  size_t new_classes = 0;
  std::atomic<size_t> installed_methods = 0;

 private:
  const CachedMethod* entry_of(const MethodBody& body) const;

  std::mutex lock_;
  const uintptr_t end_of_fixed_code_;
  bool takes_new_classes_;
};

}  // namespace minispot::image
