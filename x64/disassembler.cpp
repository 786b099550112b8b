#include "x64/disassembler.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "base/arena.h"
#include "base/text.h"
#include "runtime/classes/class.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/debug_text.h"
#include "runtime/code/perf_map.h"
#include "x64/native_symbols.h"
#include "x64/runtime_function.h"

namespace minispot {
namespace {

struct Instruction {
  uint32_t offset;
  uint32_t length;
  std::string text;
  std::vector<uint64_t> addresses;  // that its operands may name
};

using Decode = decltype(&ZydisDisassembleIntel);

Decode load_zydis() {
  const std::string file =
      fmt::format("libZydis.so.{}.{}", ZYDIS_VERSION_MAJOR(ZYDIS_VERSION), ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  return library == nullptr ? nullptr : reinterpret_cast<Decode>(dlsym(library, "ZydisDisassembleIntel"));
}

// Null if Zydis is not installed.
Decode decoder() {
  static const Decode decode = load_zydis();
  return decode;
}

std::vector<uint64_t> addresses_in(const ZydisDisassembledInstruction& decoded) {
  std::vector<uint64_t> addresses;
  const uint64_t next_pc = decoded.runtime_address + decoded.info.length;
  for (const ZydisDecodedOperand& operand : std::span(decoded.operands, decoded.info.operand_count_visible)) {
    if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
      addresses.push_back(operand.imm.value.u + (operand.imm.is_relative ? next_pc : 0));
    } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      addresses.push_back(operand.mem.disp.value + (operand.mem.base == ZYDIS_REGISTER_RIP ? next_pc : 0));
    }
  }
  return addresses;
}

// Zydis writes every address with 16 digits.
std::string without_leading_zeros(std::string text) {
  for (size_t at = text.find("0x"); at != std::string::npos; at = text.find("0x", at + 1)) {
    const size_t digits = at + 2;
    while (text[digits] == '0' && std::isxdigit(text[digits + 1]) != 0) text.erase(digits, 1);
  }
  return text;
}

Instruction decode_at(const CodeBlob& blob, uint32_t offset) {
  constexpr uint32_t kBytesPerLine = 8;
  const Decode decode = decoder();
  const uint8_t* bytes = blob.code + offset;
  const uint32_t left = blob.instructions_size - offset;
  ZydisDisassembledInstruction decoded;
  if (decode != nullptr &&
      ZYAN_SUCCESS(decode(ZYDIS_MACHINE_MODE_LONG_64, low_address(bytes), bytes, left, &decoded))) {
    return {offset, decoded.info.length, without_leading_zeros(decoded.text), addresses_in(decoded)};
  }
  Instruction raw{offset, decode != nullptr ? 1 : std::min(left, kBytesPerLine), "db", {}};
  for (uint8_t byte : std::span(bytes, raw.length)) raw.text += fmt::format(" {:02x}", byte);
  return raw;
}

std::vector<Instruction> decode_all(const CodeBlob& blob) {
  std::vector<Instruction> instructions;
  for (uint32_t offset = 0; offset < blob.instructions_size; offset += instructions.back().length) {
    instructions.push_back(decode_at(blob, offset));
  }
  return instructions;
}

std::string function_name(const void* function) {
  static std::mutex lock;
  static std::unordered_map<const void*, std::string> names;
  std::lock_guard guard(lock);
  std::string& name = names[function];
  if (name.empty()) name = vm_function_name(function);
  return name;
}

std::string name_in_compiled_method(const CompiledMethod& code, const void* address) {
  for (const Ref& constant : code.object_constants) {
    if (&constant == address) return "an object constant";
  }
  for (const DirectCall& call : code.direct_calls) {
    if (call.callee == address) return call.callee->log_name();
  }
  return "";
}

std::string name_of_address(const CodeBlob& blob, uint64_t number) {
  const auto* address = reinterpret_cast<const void*>(number);
  if (blob.kind == BlobKind::Compiled) {
    std::string name = name_in_compiled_method(static_cast<const CompiledMethod&>(blob), address);
    if (!name.empty()) return name;
  }
  if (kMetadataRange.contains(address)) {
    const void* function = function_in_row(address);
    return function != nullptr ? function_name(function) : "";
  }
  std::lock_guard lock(code_lock());
  const CodeBlob* other = find_blob(address);
  return other != nullptr && other != &blob && other->code == address ? describe(*other) : "";
}

std::string describe_site(const CompiledMethod& code, const PackedSite& site) {
  std::string text = site.reason != TrapReason::None ? fmt::format("trap {}, ", name_of(site.reason)) : "";
  if (site.landing_offset != kNoLandingPad) {
    text += fmt::format("exceptions to {:#X}, ", low_address(code.code + site.landing_offset));
  }
  if (site.position == kNoPosition) return text + "rethrow";
  for (uint32_t index = site.position; index != kNoPosition; index = code.debug_info.positions[index].caller) {
    const PackedPosition& position = code.debug_info.positions[index];
    const Method& method = *position.body().method;
    text += fmt::format("{} {}@{} (line {})", index == site.position ? "at" : " <-", method.log_name(), position.bci,
                        position.body().line_at(position.bci));
  }
  return text;
}

// On lines of their own, after the call.
std::string describe_frame(const CompiledMethod& code, const PackedSite& site) {
  std::vector<std::string> references;
  code.debug_info.for_each_reference(site, [&](LiveReference reference) {
    references.push_back(to_string(reference.location) + (reference.decoded ? " (decoded)" : ""));
  });
  std::string text = references.empty() ? "" : fmt::format("   ;;   references: {}\n", join(references, ", "));
  Arena arena;
  int id = 0;
  for (const ScalarObject& object : code.debug_info.unpack(site, arena).objects) {
    text += fmt::format("   ;;   {}\n", to_string(object, id++));
  }
  return text;
}

std::string notes_for(const CodeBlob& blob, const Instruction& instruction) {
  std::string notes;
  auto add = [&](const std::string& note) {
    if (!note.empty()) notes += "  ; " + note;
  };
  for (uint64_t address : instruction.addresses) add(name_of_address(blob, address));
  if (blob.kind != BlobKind::Compiled) return notes;
  const auto& code = static_cast<const CompiledMethod&>(blob);
  if (auto continuation = code.debug_info.null_check_continuation(instruction.offset)) {
    add(fmt::format("null goes to {:#X}", low_address(code.code + *continuation)));
  }
  const PackedSite* site = code.debug_info.site_at(instruction.offset + instruction.length);
  if (site != nullptr) add(describe_site(code, *site));
  return notes;
}

std::string line_for(const CodeBlob& blob, const Instruction& instruction, std::string_view mark, std::string notes) {
  const uint32_t address = low_address(blob.code + instruction.offset);
  if (notes.empty()) return fmt::format("{:2} 0x{:X}: {}\n", mark, address, instruction.text);
  return fmt::format("{:2} 0x{:X}: {:40}{}\n", mark, address, instruction.text, notes);
}

}  // namespace

std::string disassemble(const CodeBlob& blob, std::span<const MachineCode::Comment> comments) {
  std::string text;
  for (const Instruction& instruction : decode_all(blob)) {
    for (; !comments.empty() && comments.front().offset <= instruction.offset; comments = comments.subspan(1)) {
      text += fmt::format("   ;; {}\n", comments.front().text);
    }
    text += line_for(blob, instruction, "", notes_for(blob, instruction));
    if (blob.kind != BlobKind::Compiled) continue;
    const auto& code = static_cast<const CompiledMethod&>(blob);
    if (const PackedSite* site = code.debug_info.site_at(instruction.offset + instruction.length)) {
      text += describe_frame(code, *site);
    }
  }
  return text;
}

std::string disassemble_around(const CodeBlob& blob, CodeAddress pc) {
  constexpr int64_t kBytesBefore = 48;
  constexpr int64_t kBytesAfter = 16;
  std::string text;
  for (const Instruction& instruction : decode_all(blob)) {
    const int64_t distance = int64_t{instruction.offset} - blob.offset_of(pc);
    if (distance < -kBytesBefore || distance > kBytesAfter) continue;
    text += line_for(blob, instruction, distance == 0 ? "=>" : "", "");
  }
  return text;
}

}  // namespace minispot
