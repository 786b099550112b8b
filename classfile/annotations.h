// The structure of the attributes that hold annotations (JVMS 4.7.16 to 4.7.22).
#pragma once

#include "base/function_ref.h"
#include "classfile/bytes.h"

namespace minispot {

class ByteReader;

enum class AnnotationAttribute : uint8_t { OfDeclaration, OfParameters, OfTypes, DefaultValue };
std::string_view name_of(AnnotationAttribute attribute);

// Is given the two bytes of a pool index.
using IndexVisitor = FunctionRef<void(const uint8_t*)>;

// The elements of one annotation, whose type has been read. Throws ClassFileError.
void walk_element_pairs(ByteReader& reader, IndexVisitor visit);
// Stops at the first fault, which reflection reports when it gets there.
void for_each_pool_index(AnnotationAttribute attribute, ByteSpan contents, IndexVisitor visit);

}  // namespace minispot
