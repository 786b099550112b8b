// Decodes just enough of an instruction with a memory operand to step over it, with no library and no allocation.
#pragma once

#include <cstdint>
#include <optional>

namespace minispot {

struct MemoryInstruction {
  int length;
  std::optional<int> loaded_register;  // the general one that a plain or an extending load fills
};

// The instruction names its operand by a ModRM byte, as all do that the VM generates for accesses.
MemoryInstruction decode_memory_instruction(const uint8_t* code);

}  // namespace minispot
