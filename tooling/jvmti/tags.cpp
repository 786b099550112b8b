#include "tooling/jvmti/tags.h"

#include <algorithm>
#include <memory>
#include <unordered_set>

#include "runtime/observers.h"
#include "tooling/jvmti/events.h"
#include "tooling/jvmti/table.h"

namespace minispot::jvmti {
namespace {

void sweep_tags() {
  for_each_environment([](Environment& each) {
    TagTable* table = each.tags;
    std::vector<jlong> freed = table != nullptr ? table->forget_collected() : std::vector<jlong>();
    if (freed.empty() || !wants(each, JVMTI_EVENT_OBJECT_FREE, nullptr)) return;
    defer([&each, tags = std::move(freed)] {
      for (const jlong tag : tags) post_plainly(each, JVMTI_EVENT_OBJECT_FREE, tag);
    });
  });
}

jlong get_tag(JavaThread& /*thread*/, Environment& environment, Object& object) {
  return TagTable::of(environment).tag_of(&object);
}

void set_tag(JavaThread& /*thread*/, Environment& environment, Object& object, jlong tag) {
  TagTable::of(environment).set_tag(&object, tag);
}

void objects_with_tags(JavaThread& /*thread*/, Environment& environment, jint tag_count, const jlong& first_tag,
                       jint& count, jobject** objects_result, jlong** tags_result) {
  require(tag_count >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const std::unordered_set<jlong> wanted(&first_tag, &first_tag + tag_count);
  require(!wanted.contains(0), JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<Object*> objects;
  std::vector<jlong> tags;
  TagTable::of(environment).for_each([&](Object* object, jlong tag) {
    if (!wanted.contains(tag)) return;
    objects.push_back(object);
    tags.push_back(tag);
  });
  count = static_cast<jint>(tags.size());
  if (objects_result != nullptr) give_array(objects, count, *objects_result);
  if (tags_result != nullptr) give_array(tags, count, *tags_result);
}

JVMTI_ROWS(add_tag_functions) {
  using enum Capability;
  table.GetTag = function<get_tag, Phases::StartOrLive, TagObjects>;
  table.SetTag = function<set_tag, Phases::StartOrLive, TagObjects>;
  table.GetObjectsWithTags = function<objects_with_tags, Phases::Live, TagObjects>;
  table.offer({TagObjects, GenerateObjectFreeEvents});
}

}  // namespace

TagTable& TagTable::of(Environment& environment) {
  if (TagTable* existing = environment.tags) return *existing;
  auto made = std::make_unique<TagTable>();
  observers.weak_handles_cleared.set(sweep_tags);
  TagTable* made_meanwhile = nullptr;
  return environment.tags.compare_exchange_strong(made_meanwhile, made.get()) ? *made.release() : *made_meanwhile;
}

TagTable::Entries::iterator TagTable::find(Object* object) {
  const auto hash = static_cast<int32_t>(object->status().load() >> Status::kHashShift);
  if (hash == 0) return entries_.end();
  const auto [first, last] = entries_.equal_range(hash);
  const auto found = std::find_if(first, last, [&](const auto& each) { return each.second.object.get() == object; });
  return found != last ? found : entries_.end();
}

TagTable::Entries::iterator TagTable::erase(Entries::iterator entry) {
  delete_global_handle(entry->second.object.slot());
  return entries_.erase(entry);
}

jlong TagTable::tag_of(Object* object) {
  const std::lock_guard guard(lock_);
  const auto entry = find(object);
  return entry != entries_.end() ? entry->second.tag : 0;
}

void TagTable::set_tag(Object* object, jlong tag) {
  const std::lock_guard guard(lock_);
  if (const auto entry = find(object); entry != entries_.end()) erase(entry);
  if (tag != 0)
    entries_.emplace(JavaThread::current()->identity_hash(object), Entry{Handle<Object>(new_weak_handle(object)), tag});
}

void TagTable::for_each(FunctionRef<void(Object*, jlong)> visit) {
  const std::lock_guard guard(lock_);
  for (const auto& [hash, entry] : entries_) visit(entry.object.get(), entry.tag);
}

void TagTable::clear() {
  const std::lock_guard guard(lock_);
  while (!entries_.empty()) erase(entries_.begin());
  entries_ = Entries();
}

std::vector<jlong> TagTable::forget_collected() {
  const std::lock_guard guard(lock_);
  std::vector<jlong> freed;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_collected = entry->second.object.is_null();
    if (is_collected) freed.push_back(entry->second.tag);
    entry = is_collected ? erase(entry) : std::next(entry);
  }
  return freed;
}

}  // namespace minispot::jvmti
