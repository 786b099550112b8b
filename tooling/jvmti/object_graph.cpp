#include "tooling/jvmti/object_graph.h"

#include <bitset>

#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"

namespace minispot::jvmti {
namespace {

// A bit for each reference, in pages that exist only where objects are.
class VisitedObjects {
 public:
  // False if it was there already.
  bool add(const Object* object) {
    auto bit = pages_[encode(object) / kPageBits][encode(object) % kPageBits];
    if (bit) return false;
    bit = true;
    return true;
  }

 private:
  static constexpr size_t kPageBits = 1 << 16;
  std::unordered_map<size_t, std::bitset<kPageBits>> pages_;
};

bool is_class_object(const Object* object) { return object->shape()->kind == ShapeKind::Mirror; }

jvmtiHeapReferenceKind kind_of(const Root& root) {
  switch (root.kind) {
    case RootKind::Thread: return JVMTI_HEAP_REFERENCE_THREAD;
    case RootKind::Frame: return JVMTI_HEAP_REFERENCE_STACK_LOCAL;
    case RootKind::JniLocal: return JVMTI_HEAP_REFERENCE_JNI_LOCAL;
    case RootKind::JniGlobal: return JVMTI_HEAP_REFERENCE_JNI_GLOBAL;
    case RootKind::Monitor: return JVMTI_HEAP_REFERENCE_MONITOR;
    case RootKind::SystemClass: return JVMTI_HEAP_REFERENCE_SYSTEM_CLASS;
    default: return JVMTI_HEAP_REFERENCE_OTHER;
  }
}

using Report = FunctionRef<void(jvmtiHeapReferenceKind, Object*, jint index)>;

void report_resolved_constants(const Edition& edition, Report report) {
  for (int index = 1; index < edition.pool().count; index++) {
    const PoolTag tag = edition.pool().tag(index);
    PoolCell& cell = edition.cells[index];
    if (tag == PoolTag::Class && cell[PoolUse::Class] != 0) {
      report(JVMTI_HEAP_REFERENCE_CONSTANT_POOL, from_low_address<Class>(cell[PoolUse::Class])->mirror(), index);
    } else if (tag == PoolTag::String && cell[PoolUse::Constant] != 0) {
      report(JVMTI_HEAP_REFERENCE_CONSTANT_POOL, decode(*from_low_address<Ref>(cell[PoolUse::Constant])), index);
    }
  }
}

void report_parts_of_class(const Class& klass, Report report) {
  if (klass.file == nullptr) return;
  const bool has_telling_super = klass.super != nullptr && klass.super->super != nullptr;
  if (has_telling_super) report(JVMTI_HEAP_REFERENCE_SUPERCLASS, klass.super->mirror(), Edge::kNoIndex);
  report(JVMTI_HEAP_REFERENCE_CLASS_LOADER, klass.loader->java_object(), Edge::kNoIndex);
  report(JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN, klass.mirror()->get_ref(known_fields.Class_protectionDomain),
         Edge::kNoIndex);
  report(JVMTI_HEAP_REFERENCE_SIGNERS, klass.mirror()->get_ref(known_fields.Class_signers), Edge::kNoIndex);
  report_resolved_constants(*klass.edition, report);
  for (const Class* interface : klass.interfaces)
    report(JVMTI_HEAP_REFERENCE_INTERFACE, interface->mirror(), Edge::kNoIndex);
}

}  // namespace

// The fields of all its interfaces come first, and then those of each class from Object down.
const ObjectGraph::Fields& ObjectGraph::fields_of(const Class& klass) {
  const auto [entry, is_new] = fields_.try_emplace(&klass);
  Fields& fields = entry->second;
  if (!is_new) return fields;
  jint index = 0;
  for (const Class* supertype : klass.secondaries()) {
    if (supertype->is_interface() && supertype != &klass) index += static_cast<jint>(supertype->fields.size());
  }
  std::vector<const Class*> lineage;
  for (const Class* each = &klass; each != nullptr; each = each->super) lineage.insert(lineage.begin(), each);
  for (const Class* each : lineage) {
    for (const Field& field : each->fields) {
      if (!field.is_static()) fields.of_instances.push_back({field, index});
      if (field.is_static() && each == &klass) fields.statics.push_back({field, index});
      index++;
    }
  }
  return fields;
}

std::span<const ObjectGraph::NumberedField> ObjectGraph::fields_in(const Object* object) {
  if (!is_class_object(object)) return fields_of(*object->klass()).of_instances;
  const Class* klass = class_of_mirror(object);
  if (klass == nullptr) return {};
  return fields_of(*klass).statics;
}

void ObjectGraph::for_each_edge(Object* referrer, FunctionRef<void(const Edge&)> visit) {
  const auto report = [&](jvmtiHeapReferenceKind kind, Object* object, jint index) {
    if (object != nullptr) visit({kind, referrer, object, index});
  };
  const bool is_class = is_class_object(referrer);
  if (!is_class) report(JVMTI_HEAP_REFERENCE_CLASS, referrer->klass()->mirror(), Edge::kNoIndex);
  if (is_class && class_of_mirror(referrer) != nullptr) report_parts_of_class(*class_of_mirror(referrer), report);
  if (referrer->shape()->kind == ShapeKind::RefArray) {
    const auto* array = static_cast<const RefArray*>(referrer);
    for (int32_t i = 0; i < array->length(); i++) report(JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, array->at(i), i);
  }
  for (const auto& [field, index] : fields_in(referrer)) {
    if (field.type != BasicType::Reference) continue;
    report(is_class ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD, referrer->get_ref(field.offset),
           index);
  }
}

void ObjectGraph::walk(Object* start, FunctionRef<Step(const Edge&)> on_edge, FunctionRef<bool(Object*)> on_object) {
  VisitedObjects visited;
  std::vector<Object*> pending;
  bool is_aborted = false;
  const auto reach = [&](Object* object) {
    if (visited.add(object)) pending.push_back(object);
  };
  const auto cross = [&](const Edge& edge) {
    if (is_aborted) return;
    const Step step = on_edge(edge);
    is_aborted = step == Step::Abort;
    if (step == Step::Follow) reach(edge.object);
  };
  const auto cross_root = [&](const Root& root) {
    cross({kind_of(root), nullptr, root.object, Edge::kNoIndex, &root});
  };
  start != nullptr ? reach(start) : for_each_root(cross_root);
  while (!is_aborted && !pending.empty()) {
    Object* object = pending.back();
    pending.pop_back();
    for_each_edge(object, cross);
    is_aborted = is_aborted || !on_object(object);
  }
}

}  // namespace minispot::jvmti
