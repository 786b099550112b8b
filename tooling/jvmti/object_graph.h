// The heap as JVMTI shows it: the references that the Java language has, with fields numbered in its way.
// All of this needs the world stopped.
#pragma once

#include <jvmti.h>

#include <unordered_map>
#include <vector>

#include "runtime/classes/class.h"
#include "tooling/heap_walk.h"

namespace minispot::jvmti {

struct Edge {
  static constexpr jint kNoIndex = -1;

  jvmtiHeapReferenceKind kind;
  Object* referrer;  // null for a root
  Object* object;
  jint index = kNoIndex;  // of a field, an element or a pool entry
  const Root* root = nullptr;
};

enum class Step : uint8_t { Follow, Skip, Abort };

class ObjectGraph {
 public:
  struct NumberedField {
    const Field& field;
    jint index;
  };

  // The static fields of a mirror's class, or else the object's own.
  std::span<const NumberedField> fields_in(const Object* object);

  // From `start`, or from the roots if that is null. `on_edge` is told of each reference of the objects that are
  // visited, and then `on_object` of each such object. That returns whether to go on.
  void walk(Object* start, FunctionRef<Step(const Edge&)> on_edge, FunctionRef<bool(Object*)> on_object);

 private:
  struct Fields {
    std::vector<NumberedField> of_instances;
    std::vector<NumberedField> statics;
  };

  const Fields& fields_of(const Class& klass);
  void for_each_edge(Object* referrer, FunctionRef<void(const Edge&)> visit);

  std::unordered_map<const Class*, Fields> fields_;
};

}  // namespace minispot::jvmti
