// An instruction is: prefixes, an opcode in one of four maps, ModRM, perhaps SIB, a displacement, an immediate.
// The numbers are those of Intel's manual, volume 2, chapter 2 and appendix A.
#include "x64/memory_instruction.h"

#include <algorithm>
#include <initializer_list>

namespace minispot {
namespace {

// Numbered as in a VEX prefix.
enum class OpcodeMap : uint8_t { OneByte, Escape0F, Escape0F38, Escape0F3A };

bool is_one_of(uint8_t byte, std::initializer_list<int> values) { return std::ranges::count(values, byte) != 0; }

class InstructionReader {
 public:
  explicit InstructionReader(const uint8_t* code) : start_(code), at_(code) {}

  MemoryInstruction read() {
    read_prefixes();
    map_ = read_map();
    opcode_ = *at_++;
    read_operands();
    const int length = static_cast<int>(at_ - start_) + immediate_bytes();
    return {length, is_load() ? std::optional(register_field_ + (has_rex_bit(kRexR) ? 8 : 0)) : std::nullopt};
  }

 private:
  static constexpr uint8_t kRexR = 4;
  static constexpr uint8_t kRexW = 8;

  bool has_rex_bit(uint8_t bit) const { return (rex_ & bit) != 0; }

  // Operand size, address size, lock, two of repetition, and the segments; then REX.
  void read_prefixes() {
    for (; is_one_of(*at_, {0x66, 0x67, 0xf0, 0xf2, 0xf3, 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65}); at_++) {
      has_size_prefix_ |= *at_ == 0x66;
    }
    if ((*at_ & 0xf0) == 0x40) rex_ = *at_++;
  }

  OpcodeMap read_map() {
    const auto after = [&](int bytes, auto map) {
      at_ += bytes;
      return static_cast<OpcodeMap>(map);
    };
    switch (at_[0]) {
      case 0xc5: return after(2, OpcodeMap::Escape0F);  // VEX
      case 0xc4: return after(3, at_[1] & 3);           // VEX
      case 0x62: return after(4, at_[1] & 3);           // EVEX
      case 0x0f:
        if (at_[1] == 0x38) return after(2, OpcodeMap::Escape0F38);
        if (at_[1] == 0x3a) return after(2, OpcodeMap::Escape0F3A);
        return after(1, OpcodeMap::Escape0F);
      default: return OpcodeMap::OneByte;
    }
  }

  void read_operands() {
    constexpr int kHasSib = 4;
    constexpr int kNoBase = 5;
    const uint8_t modrm = *at_++;
    const int mode = modrm >> 6;
    register_field_ = modrm >> 3 & 7;
    const int base = (modrm & 7) == kHasSib ? *at_++ & 7 : modrm & 7;
    if (mode == 1) at_ += sizeof(int8_t);
    if (mode == 2 || (mode == 0 && base == kNoBase)) at_ += sizeof(int32_t);
  }

  int immediate_bytes() const {
    switch (map_) {
      case OpcodeMap::OneByte: return immediate_bytes_in_first_map();
      case OpcodeMap::Escape0F:  // shuffles, shifts, bit tests, comparisons, and the insertion of a word
        return is_one_of(opcode_, {0x70, 0x71, 0x72, 0x73, 0xa4, 0xac, 0xba, 0xc2, 0xc4, 0xc6}) ? 1 : 0;
      case OpcodeMap::Escape0F38: return 0;
      default: return 1;
    }
  }

  // imul, arithmetic, shifts and mov; and test, which shares its opcodes with instructions that have no immediate.
  int immediate_bytes_in_first_map() const {
    const bool is_test = register_field_ == 0;
    if (is_one_of(opcode_, {0x6b, 0x80, 0x83, 0xc0, 0xc1, 0xc6}) || (opcode_ == 0xf6 && is_test)) return 1;
    if (!is_one_of(opcode_, {0x69, 0x81, 0xc7}) && !(opcode_ == 0xf7 && is_test)) return 0;
    return has_size_prefix_ && !has_rex_bit(kRexW) ? 2 : 4;
  }

  // mov and movsxd; movzx and movsx.
  bool is_load() const {
    if (map_ == OpcodeMap::OneByte) return is_one_of(opcode_, {0x8b, 0x63});
    return map_ == OpcodeMap::Escape0F && is_one_of(opcode_, {0xb6, 0xb7, 0xbe, 0xbf});
  }

  const uint8_t* const start_;
  const uint8_t* at_;
  bool has_size_prefix_ = false;
  uint8_t rex_ = 0;
  OpcodeMap map_ = OpcodeMap::OneByte;
  uint8_t opcode_ = 0;
  int register_field_ = 0;
};

}  // namespace

MemoryInstruction decode_memory_instruction(const uint8_t* code) { return InstructionReader(code).read(); }

}  // namespace minispot
