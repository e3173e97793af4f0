#include "explain/machine_code.hpp"

#include <Zydis/Zydis.h>

namespace pgokit::explain {
namespace {

// The levels are those of the x86-64 psABI. Extensions that are in none of them count as 1.
int level_of(const ZydisDecodedInstruction& instruction) {
  // Compilers emit it for any processor, since older ones run it as bsf.
  if (instruction.mnemonic == ZYDIS_MNEMONIC_TZCNT) return 1;
  if (instruction.meta.isa_ext == ZYDIS_ISA_EXT_AVX512EVEX ||
      instruction.meta.isa_ext == ZYDIS_ISA_EXT_AVX512VEX) {
    return 4;
  }
  if (instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX) return 3;
  switch (instruction.meta.isa_set) {
    case ZYDIS_ISA_SET_LZCNT:
    case ZYDIS_ISA_SET_MOVBE:
      return 3;
    case ZYDIS_ISA_SET_CMPXCHG16B:
    case ZYDIS_ISA_SET_LAHF:
    case ZYDIS_ISA_SET_POPCNT:
    case ZYDIS_ISA_SET_SSE3:
    case ZYDIS_ISA_SET_SSE3X87:
    case ZYDIS_ISA_SET_SSE4:
    case ZYDIS_ISA_SET_SSE42:
    case ZYDIS_ISA_SET_SSSE3:
    case ZYDIS_ISA_SET_SSSE3MMX:
      return 2;
    default:
      return 1;
  }
}

void note_extension(const ZydisDecodedInstruction& instruction, FunctionCode& function) {
  if (const int level = level_of(instruction); level > function.level) {
    function.level = level;
    function.instruction = ZydisMnemonicGetString(instruction.mnemonic);
  }
  const ZydisISAExt extension = instruction.meta.isa_ext;
  function.has_cpuid |= instruction.mnemonic == ZYDIS_MNEMONIC_CPUID;
  function.has_avx |= extension == ZYDIS_ISA_EXT_AVX;
  function.has_sse |= (extension == ZYDIS_ISA_EXT_SSE || extension == ZYDIS_ISA_EXT_SSE2) &&
                      instruction.meta.category != ZYDIS_CATEGORY_PREFETCH &&
                      instruction.meta.category != ZYDIS_CATEGORY_MISC;
}

void note_addresses(const ZydisDecodedInstruction& instruction, uint64_t next,
                    const CodeRange& range, FunctionCode& function) {
  const auto& raw = instruction.raw;
  function.has_branch |= instruction.meta.category == ZYDIS_CATEGORY_COND_BR;
  if (raw.imm[0].is_relative != 0) {
    const uint64_t target = next + raw.imm[0].value.s;
    if (target - range.address < range.bytes.size()) return;
    function.calls.push_back(target);
    if (!function.has_branch && !function.has_jumped) function.sure_calls.push_back(target);
  } else if ((instruction.attributes & ZYDIS_ATTRIB_IS_RELATIVE) != 0) {
    function.mentions.push_back(next + raw.disp.value);
  } else if (instruction.mnemonic == ZYDIS_MNEMONIC_MOV && raw.imm[0].size == 32 &&
             !function.has_branch) {
    // How the entry point of a program that is not position-independent names main.
    function.mentions.push_back(raw.imm[0].value.u);
  }
}

}  // namespace

FunctionCode decode_function(const CodeRange& range) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  FunctionCode function{.address = range.address};
  for (size_t offset = 0; offset < range.bytes.size();) {
    const std::string_view rest = range.bytes.substr(offset);
    ZydisDecodedInstruction instruction;
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, nullptr, rest.data(), rest.size(),
                                                  &instruction))) {
      // It holds data, which may have passed for instructions before this point.
      function.level = 1;
      function.has_cpuid &= range.is_function;
      break;
    }
    offset += instruction.length;
    note_extension(instruction, function);
    note_addresses(instruction, range.address + offset, range, function);
    function.has_jumped |= instruction.meta.category == ZYDIS_CATEGORY_UNCOND_BR ||
                           instruction.meta.category == ZYDIS_CATEGORY_RET;
  }
  return function;
}

}  // namespace pgokit::explain
