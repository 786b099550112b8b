// The types of Java values, as the machine sees them.
#pragma once

#include <cstdint>
#include <string_view>

namespace minispot {

// The primitives have the numbers that `newarray` uses.
enum class BasicType : uint8_t { Boolean = 4, Char, Float, Double, Byte, Short, Int, Long, Reference, Void };

inline constexpr BasicType kPrimitiveTypes[] = {BasicType::Boolean, BasicType::Char, BasicType::Float,
                                                BasicType::Double,  BasicType::Byte, BasicType::Short,
                                                BasicType::Int,     BasicType::Long};

struct BasicTypeFacts {
  std::string_view name;
  char letter;    // in a descriptor
  uint8_t size;   // bytes in a field or an array
  uint8_t slots;  // in the locals or on the operand stack
};

inline constexpr BasicTypeFacts kBasicTypeFacts[] = {
    {"boolean", 'Z', 1, 1}, {"char", 'C', 2, 1}, {"float", 'F', 4, 1}, {"double", 'D', 8, 2},    {"byte", 'B', 1, 1},
    {"short", 'S', 2, 1},   {"int", 'I', 4, 1},  {"long", 'J', 8, 2},  {"reference", 'L', 4, 1}, {"void", 'V', 0, 0},
};
inline constexpr int kBasicTypeCount = 10;

// From 0 to kBasicTypeCount - 1, for tables.
constexpr int index_of(BasicType type) { return static_cast<int>(type) - static_cast<int>(BasicType::Boolean); }
constexpr std::string_view name_of(BasicType type) { return kBasicTypeFacts[index_of(type)].name; }
constexpr char letter_of(BasicType type) { return kBasicTypeFacts[index_of(type)].letter; }
constexpr int size_of(BasicType type) { return kBasicTypeFacts[index_of(type)].size; }
constexpr int slots_of(BasicType type) { return kBasicTypeFacts[index_of(type)].slots; }

constexpr bool is_floating(BasicType type) { return type == BasicType::Float || type == BasicType::Double; }
constexpr bool is_subword(BasicType type) { return size_of(type) == 1 || size_of(type) == 2; }
// The type that a value has on the operand stack.
constexpr BasicType stack_type_of(BasicType type) { return is_subword(type) ? BasicType::Int : type; }

// `letter` is the first character of a valid descriptor.
constexpr BasicType type_of_letter(char letter) {
  switch (letter) {
    case 'Z': return BasicType::Boolean;
    case 'C': return BasicType::Char;
    case 'F': return BasicType::Float;
    case 'D': return BasicType::Double;
    case 'B': return BasicType::Byte;
    case 'S': return BasicType::Short;
    case 'I': return BasicType::Int;
    case 'J': return BasicType::Long;
    case 'V': return BasicType::Void;
    default: return BasicType::Reference;
  }
}

}  // namespace minispot
