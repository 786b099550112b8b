// The numbers that an environment ties to objects, and the event ObjectFree, which tells of those that are collected.
#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "runtime/threads/java_thread.h"
#include "tooling/jvmti/environment.h"

namespace minispot::jvmti {

// Finds an object by its identity hash, which a collection does not change. For a Running thread; no safepoint.
class TagTable {
 public:
  static TagTable& of(Environment& environment);

  // 0 stands for no tag.
  jlong tag_of(Object* object);
  void set_tag(Object* object, jlong tag);
  void for_each(FunctionRef<void(Object*, jlong)> visit);
  void clear();

  // After a collection. Returns their tags.
  std::vector<jlong> forget_collected();

 private:
  struct Entry {
    Handle<Object> object;  // weak
    jlong tag;
  };
  using Entries = std::unordered_multimap<int32_t, Entry>;

  Entries::iterator find(Object* object);
  Entries::iterator erase(Entries::iterator entry);

  std::mutex lock_;
  Entries entries_;
};

}  // namespace minispot::jvmti
