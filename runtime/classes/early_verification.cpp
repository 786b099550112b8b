#include "runtime/classes/early_verification.h"

#include <pthread.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "base/check.h"
#include "base/flags.h"
#include "base/os_thread.h"
#include "classfile/format.h"
#include "classfile/verifier/verifier.h"
#include "runtime/classes/class.h"
#include "runtime/classes/verification.h"

namespace minispot {
namespace {

// Handing over a smaller file costs more than verifying it.
constexpr size_t kMinFileSize = 2048;
constexpr size_t kVerifierStackSize = 8 * kMiB;

using Verdict = std::optional<std::vector<AssumedSubtype>>;

class TrustingOracle final : public ClassOracle {
 public:
  explicit TrustingOracle(Class& verified) : verified_(verified) {}

  // The verifier then asks `is_subclass`, or gives up on an array.
  bool is_interface(std::string_view /*name*/) override { return false; }

  bool is_subclass(std::string_view name, std::string_view ancestor) override {
    AssumedSubtype pair{std::string(name), std::string(ancestor)};
    if (std::ranges::count(assumed, pair) == 0) assumed.push_back(std::move(pair));
    return true;
  }

  // Only inference asks, and files that may need it are not verified early.
  std::string_view common_superclass(std::string_view /*a*/, std::string_view /*b*/) override { UNREACHABLE(); }

  bool is_protected_elsewhere(std::string_view named, std::string_view name, std::string_view descriptor) override {
    return inherits_as_protected(verified_, named, name, descriptor);
  }

  std::vector<AssumedSubtype> assumed;

 private:
  Class& verified_;
};

class EarlyVerifier {
 public:
  void add(Class& klass) {
    const std::lock_guard lock(mutex_);
    if (!is_started_)
      is_started_ = start_os_thread(
          "Verifier", [this] { serve(); }, kVerifierStackSize);
    if (!is_started_) return;
    verdicts_[&klass] = std::nullopt;
    waiting_.push_back(&klass);
    has_work_.notify_one();
  }

  Verdict take(const Class& klass) {
    std::unique_lock lock(mutex_);
    has_finished_.wait(lock, [&] { return current_ != &klass; });
    auto entry = verdicts_.extract(&klass);
    return entry.empty() ? std::nullopt : std::move(entry.mapped());
  }

 private:
  [[noreturn]] void serve() {
    // So that waking this thread does not take the processor from the one that is loading classes.
    const sched_param no_priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
    std::unique_lock lock(mutex_);
    while (true) {
      has_work_.wait(lock, [this] { return !waiting_.empty(); });
      Class* klass = waiting_.front();
      waiting_.pop_front();
      if (!verdicts_.contains(klass)) continue;  // Its linking came first.
      current_ = klass;
      lock.unlock();
      Verdict verdict = verify_without_loading(*klass);
      lock.lock();
      verdicts_[klass] = std::move(verdict);
      current_ = nullptr;
      has_finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_finished_;
  std::deque<Class*> waiting_;
  const Class* current_ = nullptr;
  std::unordered_map<const Class*, Verdict> verdicts_;  // For each class from `add` until `take`.
  bool is_started_ = false;
};

// Never destroyed: its thread runs on while the process exits.
EarlyVerifier& early_verifier() {
  static auto* only = new EarlyVerifier;
  return *only;
}

// An image must hold no trace of the thread.
bool suits_early_verification(const Class& klass) {
  return !flags.DumpSharedSpaces && klass.file->major_version >= kJava7 && klass.file->bytes.size() >= kMinFileSize;
}

}  // namespace

Verdict verify_without_loading(Class& klass) {
  TrustingOracle oracle(klass);
  if (klass.file->major_version < kJava7 || verify_class(*klass.file, oracle)) return std::nullopt;
  return std::move(oracle.assumed);
}

void verify_early(Class& klass) {
  if (suits_early_verification(klass)) early_verifier().add(klass);
}

Verdict take_early_verdict(const Class& klass) {
  return suits_early_verification(klass) ? early_verifier().take(klass) : std::nullopt;
}

}  // namespace minispot
