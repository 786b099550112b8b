// What a class that has had more than one edition keeps beside them.
//
// The library keeps an annotation as bytes, which name entries of the class's pool, and reads it whenever it likes. So
// the pool that reflection sees never changes: it is the first edition's, and after it what later ones have needed.
#pragma once

#include <atomic>
#include <optional>

#include "classfile/pool_view.h"
#include "heap/object.h"

namespace minispot {

class JavaThread;
struct AddedLiteral;
struct Edition;

struct Redefinitions {
  Ref* holder;  // a root of the class's loader, with what keeps the current edition alive
  std::atomic<const AddedLiteral*> added_literals = nullptr;
};

// Set as the first redefinition takes effect.
inline std::atomic<bool> is_any_class_redefined = false;

// The current edition, which a handle in the caller's scope keeps from being freed.
Edition& hold_edition(JavaThread& thread, const Class& klass);

// Where reflection's pool has the text or the number at `index` of the edition's. 0 for any other entry, and nothing if
// that pool is full. No safepoint.
std::optional<uint16_t> reflected_index_of(const Edition& edition, uint16_t index);
// For an index beyond the first edition's pool: a pool with that entry alone, at index 0. Null if there is none.
const PoolView* added_literal_at(const Class& klass, int index);

}  // namespace minispot
