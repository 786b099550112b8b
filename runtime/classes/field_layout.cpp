// Fields go largest first. Where the superclass ended off a boundary, smaller ones fill the gap:
//
//     class A { int a; }  class B extends A { long x; byte y; Object z; }
//     header 0 | a 8 | z 12 | x 16 | y 24
//
// Each group of @Contended fields comes after those, between paddings. So do all the fields of a @Contended class.
//
//     class C { @Contended("g") int a; int b; @Contended int c; @Contended("g") int d; }
//     header 0 | b 8 | padding | a 140 | d 144 | padding | c 276 | padding
#include "runtime/classes/field_layout.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/check.h"
#include "base/flags.h"
#include "classfile/descriptor.h"
#include "classfile/hints.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"

namespace minispot {
namespace {

bool is_core(const Class& klass, KnownClass id) { return klass.loader->is_boot() && klass.name == name_of(id); }

// Returns the first offset after them.
uint32_t pack(std::vector<Field*> fields, uint32_t offset) {
  // The back of the list goes first. References stay together, for the collector's sake.
  const auto rank = [](const Field* field) {
    return std::pair(size_of(field->type), field->type == BasicType::Reference);
  };
  std::ranges::reverse(fields);
  std::ranges::stable_sort(fields, {}, rank);
  while (!fields.empty()) {
    const auto is_aligned = [&](const Field* field) { return offset % size_of(field->type) == 0; };
    const auto next = std::find_if(fields.rbegin(), fields.rend(), is_aligned);
    if (next == fields.rend()) {
      offset++;
      continue;
    }
    (*next)->offset = static_cast<int32_t>(offset);
    offset += size_of((*next)->type);
    fields.erase(std::next(next).base());
  }
  return offset;
}

// `declaration` is the file itself, or one of its fields.
template <typename Declaration>
std::optional<std::string_view> contention_of(const ClassFile& file, const Declaration& declaration) {
  const bool is_heeded = flags.EnableContended && (declaration.hints.has(Hint::Contended) || !flags.RestrictContended);
  return is_heeded ? contention_group(file, declaration.attributes) : std::nullopt;
}

// Returns the first offset after them, and after any padding.
uint32_t pack_with_padding(const ClassFile& file, const std::vector<Field*>& fields, uint32_t offset) {
  std::vector<Field*> uncontended;
  std::vector<std::vector<Field*>> groups;
  std::map<std::string_view, size_t> named_groups;
  for (Field* field : fields) {
    const std::optional<std::string_view> name = field->info ? contention_of(file, *field->info) : std::nullopt;
    if (!name) {
      uncontended.push_back(field);
      continue;
    }
    // A field that names no group has one to itself.
    const size_t group = name->empty() ? groups.size() : named_groups.emplace(*name, groups.size()).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(field);
  }

  const auto padding = static_cast<uint32_t>(flags.ContendedPaddingWidth);
  const bool is_class_contended = contention_of(file, file).has_value();
  offset = pack(std::move(uncontended), is_class_contended ? offset + padding : offset);
  for (std::vector<Field*>& group : groups) offset = pack(std::move(group), offset + padding);
  return is_class_contended || !groups.empty() ? offset + padding : offset;
}

Field make_field(Class& holder, std::string_view name, std::string_view descriptor, const FieldInfo* info) {
  return {.type = type_of_descriptor(descriptor),
          .access = info != nullptr ? info->access : AccessFlags{AccessFlags::kPrivate},
          .static_base = holder.mirror_slot,
          .holder = &holder,
          .info = info,
          .name = name,
          .descriptor = descriptor};
}

void make_fields(MetadataArena& arena, Class& klass) {
  klass.fields = arena.make_array<Field>(klass.file->fields.size());
  Field* next = klass.fields.data();
  for (const FieldInfo& info : klass.file->fields) {
    *next++ = make_field(klass, klass.pool().utf8(info.name_index), klass.pool().utf8(info.descriptor_index), &info);
  }

  std::vector<Field> injected;
  const auto inject = [&](KnownClass holder, std::string_view name, std::string_view descriptor) {
    if (!is_core(klass, holder) || klass.find_field(name) != nullptr) return;
    injected.push_back(make_field(klass, arena.copy(name), arena.copy(descriptor), nullptr));
  };
#define MINISPOT_INJECT(holder, name, descriptor) inject(KnownClass::holder, #name, descriptor);
  MINISPOT_INJECTED_FIELDS(MINISPOT_INJECT)
#undef MINISPOT_INJECT
  klass.injected_fields = arena.copy<Field>(injected);
}

void find_references(MetadataArena& arena, Class& klass, const std::vector<Field*>& own_fields) {
  std::vector<uint32_t> far;
  if (klass.super != nullptr) {
    klass.near_references = klass.super->near_references;
    far.assign(klass.super->far_references.begin(), klass.super->far_references.end());
  }
  for (const Field* field : own_fields) {
    if (field->type != BasicType::Reference) continue;
    const auto offset = static_cast<uint32_t>(field->offset);
    if (offset < ClassShape::kNearBytes) {
      klass.near_references |= ClassShape::near_bit(offset);
    } else {
      far.push_back(offset);
    }
  }
  if (!far.empty()) klass.far_references = arena.copy<uint32_t>(far);
}

ReferenceKind reference_kind_of(const Class& klass) {
  if (is_core(klass, KnownClass::SoftReference)) return ReferenceKind::Soft;
  if (is_core(klass, KnownClass::WeakReference)) return ReferenceKind::Weak;
  if (is_core(klass, KnownClass::FinalReference)) return ReferenceKind::Final;
  if (is_core(klass, KnownClass::PhantomReference)) return ReferenceKind::Phantom;
  return klass.super != nullptr ? klass.super->reference_kind : ReferenceKind::None;
}

void lay_out_instances(MetadataArena& arena, Class& klass) {
  uint32_t start = klass.super != nullptr ? klass.super->fields_end : Object::kHeaderSize;
  klass.reference_kind = reference_kind_of(klass);
  if (klass.reference_kind != ReferenceKind::None) klass.kind = ShapeKind::Reference;
  if (is_core(klass, KnownClass::Class)) {
    klass.kind = ShapeKind::Mirror;
    start = kMirrorClassOffset + sizeof(uint32_t);
  }

  std::vector<Field*> own_fields;
  for (Field& field : klass.fields) {
    if (!field.is_static()) own_fields.push_back(&field);
  }
  for (Field& field : klass.injected_fields) own_fields.push_back(&field);
  klass.fields_end = pack_with_padding(*klass.file, own_fields, start);
  klass.instance_size = align_up(klass.fields_end, kObjectAlignment);
  find_references(arena, klass, own_fields);
}

// Statics follow the fields of java.lang.Class, none of whose supertypes has any.
uint32_t start_of_statics(const Class& klass) {
  const Class* class_class = klass.kind == ShapeKind::Mirror ? &klass : known_class(KnownClass::Class);
  GUARANTEE(class_class != nullptr);
  return class_class->instance_size;
}

void lay_out_statics(Class& klass) {
  std::vector<Field*> references;
  std::vector<Field*> primitives;
  for (Field& field : klass.fields) {
    if (field.is_static()) (field.type == BasicType::Reference ? references : primitives).push_back(&field);
  }
  if (references.empty() && primitives.empty()) return;
  const uint32_t end_of_references = pack(std::move(references), start_of_statics(klass));
  pack(std::move(primitives), end_of_references);
}

}  // namespace

const char* check_layout_flags() {
  constexpr int64_t kWidestPadding = 8192;
  const int64_t width = flags.ContendedPaddingWidth;
  if (width < 0 || width > kWidestPadding) return "ContendedPaddingWidth is outside the allowed range, 0 to 8192";
  return width % kObjectAlignment == 0 ? nullptr : "ContendedPaddingWidth must be a multiple of 8";
}

void lay_out_fields(MetadataArena& arena, Class& klass) {
  make_fields(arena, klass);
  lay_out_instances(arena, klass);
  lay_out_statics(klass);
}

StaticsLayout statics_layout_of(const Class& klass) {
  StaticsLayout layout;
  for (const Field& field : klass.fields) {
    if (!field.is_static()) continue;
    layout.bytes = std::max(layout.bytes, field.offset + size_of(field.type) - start_of_statics(klass));
    if (field.type == BasicType::Reference) layout.references++;
  }
  layout.bytes = align_up(layout.bytes, kObjectAlignment);
  return layout;
}

}  // namespace minispot
