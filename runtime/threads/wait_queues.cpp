#include "runtime/threads/wait_queues.h"

#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/continuations/virtual_threads.h"
#include "runtime/threads/holding_off.h"
#include "runtime/threads/thread_object.h"

namespace minispot {

// The waiters on some of the hashes. All but `of` need `mutex`.
class WaitQueue {
 public:
  static WaitQueue& of(int32_t hash) {
    constexpr size_t kQueueCount = 256;
    static constinit WaitQueue queues[kQueueCount];
    return queues[hash % kQueueCount];
  }

  void add(Waiter& waiter, Wish wish) {
    if (lines_ == nullptr) lines_ = std::make_unique<std::unordered_map<int32_t, Lines>>();
    link((*lines_)[waiter.hash_], waiter, wish);
  }

  // From here on the waiter may be gone.
  void remove(Waiter& waiter) {
    const auto lines = lines_->find(waiter.hash_);
    unlink(lines->second, waiter);
    if (std::ranges::all_of(lines->second, &Line::is_empty)) lines_->erase(lines);
    waiter.wish_ = Wish::Nothing;
  }

  bool has_contenders(const Object* object, int32_t hash) {
    return first(object, hash, kSleepingForLock) != nullptr || first(object, hash, kSuspendedForLock) != nullptr;
  }

  // Wakes one of each kind: a virtual thread may never run if all carriers sleep in this very queue.
  // Returns the sleeper, for the caller to unpark once it has released the mutex.
  JavaThread* release_contenders(const Object* object, int32_t hash) {
    if (Waiter* suspended = first(object, hash, kSuspendedForLock)) {
      unblock_virtual_thread(suspended->suspended_thread_.get());
      remove(*suspended);
    }
    Waiter* sleeper = first(object, hash, kSleepingForLock);
    if (sleeper == nullptr) return nullptr;
    JavaThread* thread = sleeper->sleeping_thread_;
    remove(*sleeper);
    return thread;
  }

  // False if nobody waits.
  bool notify_first(const Object* object, int32_t hash) {
    Waiter* waiter = first(object, hash, kForNotification);
    if (waiter == nullptr) return false;
    if (waiter->sleeping_thread_ != nullptr) {
      set_thread_status(waiter->sleeping_thread_->object(), ThreadStatus::BlockedOnMonitor);
    } else {
      notify_virtual_thread(waiter->suspended_thread_.get());
    }
    Lines& lines = lines_->at(hash);
    unlink(lines, *waiter);
    link(lines, *waiter, Wish::Lock);
    return true;
  }

  std::mutex mutex;

 private:
  struct Line {
    bool is_empty() const { return first == nullptr; }

    Waiter* first = nullptr;
    Waiter* last = nullptr;
  };
  enum LineKind : uint8_t { kForNotification, kSleepingForLock, kSuspendedForLock, kLineCount };
  using Lines = std::array<Line, kLineCount>;

  static LineKind line_for(const Waiter& waiter, Wish wish) {
    if (wish == Wish::Notification) return kForNotification;
    return waiter.sleeping_thread_ != nullptr ? kSleepingForLock : kSuspendedForLock;
  }

  static void link(Lines& lines, Waiter& waiter, Wish wish) {
    Line& line = lines[line_for(waiter, wish)];
    waiter.wish_ = wish;
    waiter.next_ = nullptr;
    waiter.previous_ = std::exchange(line.last, &waiter);
    (waiter.previous_ != nullptr ? waiter.previous_->next_ : line.first) = &waiter;
  }

  static void unlink(Lines& lines, const Waiter& waiter) {
    Line& line = lines[line_for(waiter, waiter.wish_)];
    (waiter.previous_ != nullptr ? waiter.previous_->next_ : line.first) = waiter.next_;
    (waiter.next_ != nullptr ? waiter.next_->previous_ : line.last) = waiter.previous_;
  }

  Waiter* first(const Object* object, int32_t hash, LineKind kind) {
    if (lines_ == nullptr) return nullptr;
    const auto lines = lines_->find(hash);
    Waiter* waiter = lines != lines_->end() ? lines->second[kind].first : nullptr;
    while (waiter != nullptr && waiter->object() != object) waiter = waiter->next_;
    return waiter;
  }

  std::unique_ptr<std::unordered_map<int32_t, Lines>> lines_;  // by hash
};

bool try_lock(Object* object) {
  if ((object->status().load(std::memory_order_relaxed) & Status::kLocked) != 0) return false;
  return (object->status().fetch_or(Status::kLocked) & Status::kLocked) == 0;
}

// Most locks are held briefly. The pauses double, to leave the owner its cache line. An owner that has lost its
// processor, or waits for something else, is not worth it, so a thread that has spun in vain spins less the next time.
bool spin_for_lock(Object* object) {
  constexpr int kFewestPauses = 4;
  constexpr int kMostPauses = 64;
  static thread_local int most_pauses = kMostPauses;
  static thread_local HoldingOff holding_off(/*at_once_nanoseconds=*/800);
  holding_off.before_waiting();
  for (int pauses = 1; pauses <= most_pauses; pauses *= 2) {
    if (try_lock(object)) {
      holding_off.after_waiting();
      most_pauses = std::min(2 * most_pauses, kMostPauses);
      return true;
    }
    for (int i = 0; i < pauses; i++) __builtin_ia32_pause();
  }
  most_pauses = std::max(most_pauses / 2, kFewestPauses);
  return false;
}

void unlock(JavaThread& thread, Object* object) {
  if ((object->status().fetch_sub(Status::kLocked) & Status::kContended) != 0) wake_contender(thread, object);
}

void wake_contender(JavaThread& thread, Object* object) {
  const int32_t hash = thread.identity_hash(object);
  WaitQueue& queue = WaitQueue::of(hash);
  std::unique_lock lock(queue.mutex);
  object->status().fetch_and(~Status::kContended);
  JavaThread* woken = queue.release_contenders(object, hash);
  lock.unlock();
  if (woken != nullptr) woken->monitor_parker.unpark();
}

void notify_waiters(JavaThread& thread, Object* object, bool all) {
  const bool was_ever_awaited = (object->status().load() >> Status::kHashShift) != 0;
  if (!was_ever_awaited) return;
  const int32_t hash = thread.identity_hash(object);
  WaitQueue& queue = WaitQueue::of(hash);
  const std::lock_guard lock(queue.mutex);
  if (!queue.notify_first(object, hash)) return;
  object->status().fetch_or(Status::kContended);
  while (all && queue.notify_first(object, hash)) continue;
}

Waiter::Waiter(JavaThread& thread, Handle<Object> object, Handle<Object> suspended_thread)
    : object_(object),
      suspended_thread_(suspended_thread),
      sleeping_thread_(suspended_thread ? nullptr : &thread),
      hash_(thread.identity_hash(object.get())) {}

void Waiter::queue_for_notification() {
  WaitQueue& queue = WaitQueue::of(hash_);
  const std::lock_guard lock(queue.mutex);
  queue.add(*this, Wish::Notification);
}

Waiter::Queued Waiter::queue_if_locked() {
  WaitQueue& queue = WaitQueue::of(hash_);
  const std::lock_guard lock(queue.mutex);
  uint32_t status = object()->status().load();
  while ((status & Status::kLocked) != 0) {
    if (object()->status().compare_exchange_weak(status, status | Status::kContended)) {
      queue.add(*this, Wish::Lock);
      return (status & Status::kContended) == 0 ? Queued::AndSetContended : Queued::Yes;
    }
  }
  return Queued::No;
}

Wish Waiter::leave_queue() {
  WaitQueue& queue = WaitQueue::of(hash_);
  const std::lock_guard lock(queue.mutex);
  const Wish wish = wish_;
  if (wish != Wish::Nothing) queue.remove(*this);
  return wish;
}

bool Waiter::give_up_on_notification() {
  WaitQueue& queue = WaitQueue::of(hash_);
  const std::lock_guard lock(queue.mutex);
  if (wish_ != Wish::Notification) return false;
  queue.remove(*this);
  return true;
}

void Waiter::leave_queue_if_forgotten() {
  constexpr uint32_t kWillWake = Status::kLocked | Status::kContended;
  WaitQueue& queue = WaitQueue::of(hash_);
  const std::lock_guard lock(queue.mutex);
  if (wish_ != Wish::Nothing && (object()->status().load() & kWillWake) != kWillWake) queue.remove(*this);
}

void Waiter::pass_contention_on() {
  WaitQueue& queue = WaitQueue::of(hash_);
  const std::lock_guard lock(queue.mutex);
  if (queue.has_contenders(object(), hash_)) object()->status().fetch_or(Status::kContended);
}

}  // namespace minispot
