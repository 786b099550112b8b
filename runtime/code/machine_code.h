// Assembled code that has no address yet. The macro assembler makes it, and the code cache places it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace minispot {

struct MachineCode {
  // A 32-bit field that depends on where the code lies.
  struct Relocation {
    enum class Kind : uint8_t {
      Relative,    // a displacement to the low address `target`
      Internal,    // the low address of the offset `target` in this code
      DirectCall,  // a displacement to the entry of the Method at the low address `target`, kept up to date
      Function,    // the low address `target` of a FunctionRow, which is in place; only saving the code needs this
    };

    Kind kind;
    uint32_t offset;
    uint32_t target;
  };
  // For disassembly.
  struct Comment {
    uint32_t offset;
    std::string text;
  };

  std::vector<uint8_t> bytes;
  uint32_t instructions_size = 0;  // tables of constants follow
  std::vector<Relocation> relocations;
  // The roots whose Refs fill the table of object constants when the code is installed.
  std::vector<const uint32_t*> object_constants;
  uint32_t object_constants_offset = 0;
  std::vector<Comment> comments;
};

}  // namespace minispot
