#include "classfile/annotations.h"

#include "classfile/byte_reader.h"

namespace minispot {
namespace {

class AnnotationWalk {
 public:
  AnnotationWalk(ByteReader& reader, IndexVisitor visit) : reader_(reader), visit_(visit) {}

  void annotations(bool have_targets) {
    for (int left = reader_.u2(); left > 0; left--) {
      if (have_targets) skip_target();
      index();
      pairs(0);
    }
  }

  void pairs(int depth) {
    for (int left = reader_.u2(); left > 0; left--) {
      index();
      value(depth);
    }
  }

  void value(int depth) {
    constexpr int kMaxNesting = 100;
    if (depth > kMaxNesting) format_error("Annotations nested too deeply");
    const auto tag = static_cast<char>(reader_.u1());
    if (tag == '[') {
      for (int left = reader_.u2(); left > 0; left--) value(depth + 1);
      return;
    }
    index();
    if (tag == 'e') index();
    if (tag == '@') pairs(depth + 1);
  }

 private:
  void index() { visit_(reader_.take(2).data()); }

  // Which use of a type is annotated, and the path to the part of that type. Targets in code belong to its attributes.
  void skip_target() {
    constexpr uint8_t kFirstOfMember = 0x10;
    constexpr uint8_t kMemberTargetSizes[] = {2, 2, 2, 0, 0, 0, 1, 2};
    const size_t target = reader_.u1();
    if (target >= kFirstOfMember + std::size(kMemberTargetSizes)) format_error("Misplaced type annotation");
    reader_.take(target < kFirstOfMember ? 1 : kMemberTargetSizes[target - kFirstOfMember]);
    reader_.take(2 * size_t{reader_.u1()});
  }

  ByteReader& reader_;
  IndexVisitor visit_;
};

}  // namespace

std::string_view name_of(AnnotationAttribute attribute) {
  constexpr std::string_view kNames[] = {"RuntimeVisibleAnnotations", "RuntimeVisibleParameterAnnotations",
                                         "RuntimeVisibleTypeAnnotations", "AnnotationDefault"};
  return kNames[static_cast<int>(attribute)];
}

void walk_element_pairs(ByteReader& reader, IndexVisitor visit) { AnnotationWalk(reader, visit).pairs(0); }

void for_each_pool_index(AnnotationAttribute attribute, ByteSpan contents, IndexVisitor visit) try {
  ByteReader reader(contents);
  AnnotationWalk walk(reader, visit);
  if (attribute == AnnotationAttribute::DefaultValue) return walk.value(0);
  for (int lists = attribute == AnnotationAttribute::OfParameters ? reader.u1() : 1; lists > 0; lists--) {
    walk.annotations(attribute == AnnotationAttribute::OfTypes);
  }
} catch (const ClassFileError&) {
  return;
}

}  // namespace minispot
