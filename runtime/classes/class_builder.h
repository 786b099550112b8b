// Builds the metadata of a new class. Nothing here loads, checks or publishes anything.
#pragma once

#include <span>
#include <string_view>

#include "runtime/classes/class.h"
#include "runtime/classes/loading.h"

namespace minispot {

struct Supertypes {
  Class* super = nullptr;
  std::span<Class*> interfaces = {};  // in the class's arena
};

// Where a new class goes, unless the application cache has a place for it. Its loader owns both, by the time that the
// class is published.
struct ClassStorage {
  MetadataArena& arena;
  Ref* mirror_slot;
};

// These leave the mirror's slot empty, and never reach a safepoint.
Class* build_class(Loader& loader, ClassStorage storage, const ClassFile& file, const Supertypes& supertypes,
                   std::string_view name, bool hidden);
// Gives `edition` the empty cells of the pool of `file`.
void build_edition(Edition& edition, MetadataArena& arena, Loader& owner, Class& klass, const ClassFile& file);
// `parent` is the nearest supertype that is no interface and no array of one. `others` are the remaining supertypes
// that `parent` lacks.
Class* build_array_class(Class& element, Class& parent, std::span<Class* const> others);
Class* build_primitive_class(BasicType type);

// Makes `derived` stand in for `original` under another kind and descriptor: a linker, or a method that only throws.
void derive_method(Method& derived, const Method& original, MethodKind kind, std::string_view descriptor);

// Not until the core classes are loaded: boot_classes.cpp then makes the mirrors that are missing.
bool mirrors_can_be_made();
void create_mirror(JavaThread& thread, Class& klass, Handle<Object> protection_domain = {},
                   Handle<Object> class_data = {});

}  // namespace minispot
