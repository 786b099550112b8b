// Code that depends only on the shape of a signature is generated once for each shape, on first use.
#pragma once

#include <mutex>
#include <string>

#include "base/function_ref.h"
#include "base/image_data.h"
#include "interp/assembler.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/signature.h"
#include "runtime/code/code_cache.h"

namespace minispot::interp {

// All that a stub depends on, as a string of bytes.
class StubKey {
 public:
  template <typename Small>
  StubKey& add(Small value) {
    bytes_.push_back(static_cast<char>(value));
    return *this;
  }
  StubKey& add_moved_type(BasicType type) { return add(moved_type_of(type)); }
  StubKey& add_moved_arguments(const Signature& signature) {
    for (BasicType type : signature.arguments()) add_moved_type(type);
    return *this;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

class StubCache {
 public:
  // `generate` reaches no safepoint.
  CodeAddress find_or_generate(const StubKey& key, FunctionRef<CodeAddress()> generate) {
    std::lock_guard guard(lock_);
    if (const auto known = stubs_->find(key.bytes()); known != stubs_->end()) return known->second;
    return stubs_->emplace(boot_loader().arena.copy(key.bytes()), generate()).first->second;
  }

 private:
  std::mutex lock_;
  InMetadata<MetadataMap<std::string_view, CodeAddress>> stubs_;
};

}  // namespace minispot::interp
