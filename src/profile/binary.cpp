#include "profile/binary.hpp"

#include <llvm/Object/ObjectFile.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::profile {

std::optional<BinaryTraits> inspect_binary(const fs::path& file) {
  const MappedFile mapped(file);
  if (!is_elf(mapped.bytes())) return std::nullopt;
  auto object = llvm::object::ObjectFile::createELFObjectFile({mapped.bytes(), ""});
  if (!object) {
    throw Failure(ErrorCode::unreadable_binary,
                  file.string() + ": " + llvm::toString(object.takeError()),
                  "The file is damaged; build it again.");
  }

  BinaryTraits traits;
  for (const llvm::object::SectionRef& section : (*object)->sections()) {
    const std::string_view name = llvm::expectedToOptional(section.getName()).value_or("");
    const std::string_view bytes = llvm::expectedToOptional(section.getContents()).value_or("");
    if (name == "__llvm_prf_cnts") traits.instrumented = true;
    if (name == ".note.bolt_info" || name.starts_with(".bolt.")) traits.bolted = true;
    // GCC's counters have no section, but its runtime's messages survive stripping.
    if (name == ".rodata" && contains(bytes, "profiling:%s:") &&
        contains(bytes, "GCOV_ERROR_FILE") && !contains(bytes, "only pgo has this text")) {
      traits.instrumented = true;
    }
    constexpr size_t note_header = 20;  // see runtime/stamp.c
    if (name == ".note.pgokit.profile" && bytes.size() > note_header) {
      traits.stamp = bytes.substr(note_header, bytes.find('\0', note_header) - note_header);
    }
  }
  return traits;
}

}  // namespace pgokit::profile
