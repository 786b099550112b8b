#include "tooling/heap_dump/items.h"

#include <map>
#include <unordered_map>

#include "base/warning.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "tooling/heap_dump/hprof_writer.h"
#include "tooling/heap_walk.h"

namespace minispot::hprof {
namespace {

// The serial number of the empty stack trace, which stands where the format wants to know where something was made.
constexpr uint32_t kNoTrace = 1;

// The texts and classes that other records name. Each gets a record of its own, ahead of those.
class Symbols {
 public:
  explicit Symbols(Writer& out) : out_(out) {
    constexpr uint32_t kNoThread = 0;
    out_.add(Record::Trace, kNoTrace, kNoThread, uint32_t{0});
  }

  // The first use of a text writes its record, so it cannot come in the middle of another. The text must last.
  Id text(std::string_view text) {
    const auto [entry, is_new] = texts_.try_emplace(text, texts_.size() + 1);
    if (is_new) {
      out_.begin(Record::Text, sizeof(Id) + text.size());
      out_.put(entry->second);
      out_.put_text(text);
    }
    return entry->second;
  }
  void add_class(const Class& klass) {
    const auto serial = static_cast<uint32_t>(classes_.size() + 1);
    classes_[&klass] = serial;
    out_.add(Record::LoadClass, serial, id_of(klass.mirror()), kNoTrace, text(klass.name));
  }
  // 0 unless it has been added.
  uint32_t serial_of(const Class* klass) const {
    const auto found = classes_.find(klass);
    return found != classes_.end() ? found->second : 0;
  }

 private:
  Writer& out_;
  std::unordered_map<std::string_view, Id> texts_;
  std::unordered_map<const Class*, uint32_t> classes_;
};

// By java.lang.Thread, from 1.
using ThreadSerials = std::unordered_map<const Object*, uint32_t>;

constexpr std::string_view kKeptByLoader = "<resolved_references>";

struct MirrorField {
  std::string_view label;
  const Field* field;
};

std::span<const MirrorField> mirror_fields() {
  static const std::vector<MirrorField> all = [] {
    std::vector<MirrorField> fields;
    for (const Field& field : known_class(KnownClass::Class)->fields) {
      const bool is_in_class_item = field.offset == known_fields.Class_classLoader;
      if (field.is_static() || field.type != BasicType::Reference || is_in_class_item) continue;
      fields.push_back({*new std::string(fmt::format("<{}>", field.name)), &field});
    }
    return fields;
  }();
  return all;
}

// Those that the class itself declares, and the references that the VM adds to it.
std::vector<const Field*> dumped_fields(const Class& klass, bool statics) {
  std::vector<const Field*> fields;
  for (const Field& field : klass.fields) {
    if (field.is_static() == statics) fields.push_back(&field);
  }
  for (const Field& field : klass.injected_fields) {
    if (!statics && field.type == BasicType::Reference) fields.push_back(&field);
  }
  return fields;
}

// No object lies at a loader's address.
Id id_of_kept_objects(const Loader& loader) { return id_of(&loader); }

// An analyzer may insist that an array class has no statics, so what its mirror holds is here too.
void write_kept_objects(Writer& out, const Loader& loader) {
  std::vector<Ref> kept;
  loader.roots.visit([&](Ref reference) { kept.push_back(reference); });
  for (const Class* klass = loader.last_defined; klass != nullptr; klass = klass->previous_in_loader) {
    if (!klass->is_array()) continue;
    for (const MirrorField& each : mirror_fields()) kept.push_back(klass->mirror()->get<Ref>(each.field->offset));
  }
  std::erase(kept, 0);
  const Class& object_array = *known_class(KnownClass::Object)->array_class;
  out.begin(Item::ObjectArray, 2 * sizeof(Id) + 2 * sizeof(uint32_t) + kept.size() * sizeof(Id));
  out.put(id_of_kept_objects(loader), kNoTrace, static_cast<uint32_t>(kept.size()), id_of(object_array.mirror()));
  out.put_values(BasicType::Reference, kept.data(), kept.size());
}

void write_class(Writer& out, Symbols& symbols, const Class& klass, bool stands_for_loader) {
  constexpr size_t kFixedSize = 7 * sizeof(Id) + 2 * sizeof(uint32_t) + 3 * sizeof(uint16_t);
  constexpr size_t kFieldSize = sizeof(Id) + sizeof(uint8_t);
  const Object* mirror = klass.mirror();
  const std::vector<const Field*> statics = dumped_fields(klass, /*statics=*/true);
  const std::vector<const Field*> fields = dumped_fields(klass, /*statics=*/false);
  std::vector<std::pair<std::string_view, Id>> hidden;
  if (stands_for_loader) hidden.emplace_back(kKeptByLoader, id_of_kept_objects(*klass.loader));
  for (const auto& [label, field] : mirror_fields()) {
    const Object* value = mirror->get_ref(field->offset);
    if (value != nullptr && !klass.is_array()) hidden.emplace_back(label, id_of(value));
  }
  hidden.resize(std::min(hidden.size(), UINT16_MAX - statics.size()));

  size_t size = kFixedSize + (statics.size() + hidden.size() + fields.size()) * kFieldSize + hidden.size() * sizeof(Id);
  for (const Field* field : statics) size += dumped_size_of(field->type);
  out.begin(Item::Class, size);
  out.put(id_of(mirror), kNoTrace, id_of(klass.super != nullptr ? klass.super->mirror() : nullptr),
          id_of(klass.loader->java_object()), id_of(mirror->get_ref(known_fields.Class_signers)),
          id_of(mirror->get_ref(known_fields.Class_protectionDomain)), /*reserved*/ Id{0}, Id{0},
          klass.is_array() ? 0 : klass.instance_size, /*constants*/ uint16_t{0});
  out.put(static_cast<uint16_t>(statics.size() + hidden.size()));
  for (const Field* field : statics) {
    out.put(symbols.text(field->name), code_of(field->type));
    out.put_values(field->type, mirror->address_at<void>(field->offset));
  }
  for (const auto& [label, value] : hidden) out.put(symbols.text(label), code_of(BasicType::Reference), value);
  out.put(static_cast<uint16_t>(fields.size()));
  for (const Field* field : fields) out.put(symbols.text(field->name), code_of(field->type));
}

// The values of an instance: its own class's first, and then each superclass's.
struct InstanceLayout {
  explicit InstanceLayout(const Class& klass) {
    for (const Class* each = &klass; each != nullptr; each = each->super) {
      for (const Field* field : dumped_fields(*each, /*statics=*/false)) {
        fields.push_back(field);
        size += dumped_size_of(field->type);
      }
    }
  }

  std::vector<const Field*> fields;
  uint32_t size = 0;
};

void write_instance(Writer& out, const Object* object, const InstanceLayout& layout) {
  out.begin(Item::Instance, 2 * sizeof(Id) + 2 * sizeof(uint32_t) + layout.size);
  out.put(id_of(object), kNoTrace, id_of(object->klass()->mirror()), layout.size);
  for (const Field* field : layout.fields) out.put_values(field->type, object->address_at<void>(field->offset));
}

void write_array(Writer& out, const Array* array) {
  const BasicType type = array->klass()->element->type;
  const bool holds_objects = type == BasicType::Reference;
  const size_t header = sizeof(Id) + 2 * sizeof(uint32_t) + (holds_objects ? sizeof(Id) : sizeof(uint8_t));
  const auto length =
      static_cast<uint32_t>(std::min<size_t>(array->length(), (Writer::kLargestItem - header) / dumped_size_of(type)));
  if (length != static_cast<uint32_t>(array->length())) {
    warn("a heap dump can hold only {} of the {} elements of a {}", length, array->length(),
         array->klass()->java_name());
  }
  out.begin(holds_objects ? Item::ObjectArray : Item::PrimitiveArray, header + length * dumped_size_of(type));
  out.put(id_of(array), kNoTrace, length);
  holds_objects ? out.put(id_of(array->klass()->mirror())) : out.put(code_of(type));
  out.put_values(type, array->data<void>(), length);
}

// A primitive type's mirror has no such item, and nor has that of a class whose definition is unfinished or has failed.
bool is_class_item(const Object* object, const Symbols& symbols) {
  if (object->shape()->kind != ShapeKind::Mirror) return false;
  const Class* klass = class_of_mirror(object);
  return symbols.serial_of(klass) != 0 && klass->mirror() == object;
}

uint32_t trace_of_thread(uint32_t serial) { return kNoTrace + serial; }

void write_frame(Writer& out, Symbols& symbols, Id id, const MethodBody& body, int bci) {
  constexpr int kLineOfNativeMethod = -3;
  const Method& method = *body.method;
  const Id name = symbols.text(method.name);
  const Id descriptor = symbols.text(method.descriptor);
  const Id file = symbols.text(body.source_file().empty() ? "Unknown Source" : body.source_file());
  const int line = method.is_native() ? kLineOfNativeMethod : body.line_at(bci);
  out.add(Record::Frame, id, name, descriptor, file, symbols.serial_of(method.holder), static_cast<uint32_t>(line));
}

// The records of every class, and of its fields' names.
void declare_classes(Symbols& symbols) {
  symbols.text(kKeptByLoader);
  for (const MirrorField& field : mirror_fields()) symbols.text(field.label);
  for_each_class([&](const Class& klass) {
    if (klass.is_primitive()) return;
    symbols.add_class(klass);
    for (const Field& field : klass.fields) symbols.text(field.name);
    for (const Field& field : klass.injected_fields) symbols.text(field.name);
  });
}

void write_classes(Writer& out, Symbols& symbols) {
  for_each_loader([&](const Loader& loader) {
    const Class* oldest = nullptr;
    for (const Class* klass = loader.last_defined; klass != nullptr; klass = klass->previous_in_loader) {
      if (klass->file != nullptr) oldest = klass;
    }
    if (oldest != nullptr) write_kept_objects(out, loader);
    for (const Class* klass = loader.last_defined; klass != nullptr; klass = klass->previous_in_loader) {
      if (!klass->is_primitive()) write_class(out, symbols, *klass, klass == oldest);
    }
  });
}

void write_objects(Writer& out, const Symbols& symbols) {
  std::unordered_map<const Class*, InstanceLayout> layouts;
  for_each_object([&](const Object* object) {
    const Class& klass = *object->klass();
    if (klass.is_array()) return write_array(out, static_cast<const Array*>(object));
    if (!is_class_item(object, symbols)) write_instance(out, object, layouts.try_emplace(&klass, klass).first->second);
  });
}

ThreadSerials write_stacks(Writer& out, Symbols& symbols) {
  ThreadSerials threads;
  std::map<std::pair<const MethodBody*, int>, Id> frame_ids;  // A million virtual threads stand at a few places.
  for_each_thread_stack([&](const ThreadFrames& stack) {
    std::vector<Id> trace;
    for (JavaFrames frames = stack.frames; !frames.done(); frames.next()) {
      const auto [entry, is_new] = frame_ids.try_emplace({&frames.body(), frames.bci()}, frame_ids.size() + 1);
      if (is_new) write_frame(out, symbols, entry->second, frames.body(), frames.bci());
      trace.push_back(entry->second);
    }
    const auto serial = static_cast<uint32_t>(threads.size() + 1);
    threads[stack.thread_object] = serial;
    out.begin(Record::Trace, 3 * sizeof(uint32_t) + trace.size() * sizeof(Id));
    out.put(trace_of_thread(serial), serial, static_cast<uint32_t>(trace.size()));
    for (const Id frame : trace) out.put(frame);
  });
  return threads;
}

void write_roots(Writer& out, const ThreadSerials& threads) {
  for_each_root([&](const Root& root) {
    const Id id = id_of(root.object);
    const auto thread = threads.find(root.thread_object);
    const uint32_t serial = thread != threads.end() ? thread->second : 0;
    const auto depth = static_cast<uint32_t>(root.depth);
    switch (root.kind) {
      case RootKind::Thread: return out.add(Item::ThreadRoot, id, serial, trace_of_thread(serial));
      case RootKind::Frame: return out.add(Item::FrameRoot, id, serial, depth);
      case RootKind::JniGlobal: return out.add(Item::JniGlobalRoot, id, /*the reference*/ id);
      case RootKind::Monitor: return out.add(Item::MonitorRoot, id);
      case RootKind::SystemClass:
        return out.add(class_of_mirror(root.object)->is_primitive() ? Item::UnknownRoot : Item::SystemClassRoot, id);
      case RootKind::JniLocal:
      case RootKind::Other: break;
    }
    if (serial == 0) return out.add(Item::UnknownRoot, id);
    if (root.kind == RootKind::JniLocal) return out.add(Item::JniLocalRoot, id, serial, depth);
    out.add(Item::ThreadBlockRoot, id, serial);
  });
}

}  // namespace

void write_heap(DumpFile& file) {
  Writer out(file);
  Symbols symbols(out);
  // These two write records, which have to come before the first item.
  declare_classes(symbols);
  const ThreadSerials threads = write_stacks(out, symbols);
  write_classes(out, symbols);
  write_objects(out, symbols);
  write_roots(out, threads);
  out.finish();
}

}  // namespace minispot::hprof
