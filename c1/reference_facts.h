// What is known of a reference: whether it is null, and its class.
#pragma once

#include "c1/value_table.h"
#include "jit/view/heap_view.h"

namespace minispot::c1 {

class ReferenceFacts {
 public:
  // Where a reference came from. Finding a declared class costs a lookup by name, so it waits until somebody asks.
  struct Source {
    static constexpr int kResult = -1;

    const Field* field = nullptr;
    const Method* method = nullptr;
    int argument = kResult;  // of `method`
    Value array = nullptr;   // that it is an element of
  };

  ReferenceFacts(Arena& arena, HeapView& heap, ValueTable& table, bool reads_declarations)
      : arena_(arena), heap_(heap), table_(table), reads_declarations_(reads_declarations), sources_(arena) {}

  // It holds on every path, so `value` is new or a constant. Returns `value`, which may also be a primitive.
  Value note_source(Value value, const Source& source);
  // Whether the value came from a @Stable field, so that an array's elements are constant once they are set.
  bool is_stable(Value value) const;

  bool is_non_null(Value value);
  void note_non_null(Value value) { table_.add(non_null_key(value), value); }
  void note_non_null(Value value, const Block* block) { table_.add(non_null_key(value), value, block); }

  // A class that the value is an instance of, unless it is null; or null. Never an interface, which the verifier does
  // not check.
  Class* class_of(Value value);
  // Null unless the value's own class is known.
  Class* exact_class_of(Value value);
  // Whether a cast would pass.
  bool is_null_or_instance(Value value, const Class& klass);
  void note_passed_cast(Value value, const Class& klass) { table_.add(cast_key(value, klass), value); }
  void note_instance(Value value, const Class& klass, const Block* block) {
    note_non_null(value, block);
    table_.add(cast_key(value, klass), value, block);
  }

  // Null unless the value is an object constant.
  ObjectConstant object_of(Value value);

 private:
  static Key non_null_key(Value value) { return {.op = Op::NullCheck, .first = value}; }
  static Key cast_key(Value value, const Class& klass) {
    return {.op = Op::IsSubtype, .first = value, .second = Key::operand(&klass)};
  }
  const Source* source_of(Value value) const { return value->id < sources_.size() ? sources_[value->id] : nullptr; }
  Class* declared_class(const Source& source);

  Arena& arena_;
  HeapView& heap_;
  ValueTable& table_;
  const bool reads_declarations_;       // in another run, a declared name may stand for another class
  ArenaVector<const Source*> sources_;  // by value id
};

}  // namespace minispot::c1
