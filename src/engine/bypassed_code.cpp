#include "engine/bypassed_code.hpp"

#include <fmt/format.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>

#include <array>
#include <map>

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::engine {
namespace {

using Names = std::set<std::string>;  // of files, without their folders

// The C and C++ files that an ELF file was made from. None if it has no function to count.
Names sources_of(llvm::MemoryBufferRef bytes) {
  using llvm::object::SymbolRef;
  constexpr std::array extensions = {".c", ".cc", ".cpp", ".cxx", ".c++", ".C"};
  if (!is_elf(bytes.getBuffer())) return {};
  const auto object =
      llvm::expectedToOptional(llvm::object::ObjectFile::createELFObjectFile(bytes));
  if (!object) return {};
  Names sources;
  bool has_function = false;
  for (const SymbolRef& symbol : (*object)->symbols()) {
    const auto type = llvm::expectedToOptional(symbol.getType());
    has_function |= type == SymbolRef::ST_Function;
    if (type != SymbolRef::ST_File) continue;
    const fs::path name = llvm::expectedToOptional(symbol.getName()).value_or("").str();
    if (has(extensions, name.extension())) sources.insert(name.filename());
  }
  return has_function ? sources : Names();
}

// Of an object, an archive or a program, but for the objects that are `known`.
Names sources_in(const fs::path& file, const Names& known = {}) {
  if (!fs::is_regular_file(file) || known.contains(file.filename())) return {};
  const MappedFile mapped(file);
  const llvm::MemoryBufferRef bytes(mapped.bytes(), file.native());
  if (is_elf(mapped.bytes())) return sources_of(bytes);
  const auto archive = llvm::expectedToOptional(llvm::object::Archive::create(bytes));
  if (!archive) return {};
  Names sources;
  llvm::Error damaged = llvm::Error::success();
  for (const auto& child : (*archive)->children(damaged)) {
    const auto member = llvm::expectedToOptional(child.getMemoryBufferRef());
    if (member && !known.contains(member->getBufferIdentifier().str()))
      sources.merge(sources_of(*member));
  }
  llvm::consumeError(std::move(damaged));
  return sources;
}

// The objects and sources of the wrapper's compiles.
Names names_seen_in(const std::vector<builder::CallRecord>& calls) {
  Names names;
  for (const builder::CallRecord& call : calls) {
    if (!call.compiles) continue;
    names.insert(call.output.filename());
    for (const std::string& word : call.arguments) {
      if (!word.ends_with(".o") && !word.ends_with(".a")) names.insert(fs::path(word).filename());
    }
  }
  return names;
}

bool are_equal_files(const fs::path& one, const fs::path& other) {
  return fs::is_regular_file(other) && MappedFile(one).bytes() == MappedFile(other).bytes();
}

}  // namespace

void require_no_bypassed_code(const Build& build, const fs::path& source) {
  const Names seen = names_seen_in(build.calls);
  std::vector<fs::path> files = files_below(build.folder);
  std::map<std::string, fs::path> suspects;  // with the object that each is in
  for (const fs::path& file : files) {
    if (file.extension() != ".o" && file.extension() != ".a") continue;
    const fs::path within_build = file.lexically_relative(build.folder);
    for (const std::string& name : sources_in(file, seen)) {
      // A library that comes ready-made with the source is no work of this build.
      if (!seen.contains(name) && !are_equal_files(file, source / within_build))
        suspects.emplace(name, within_build);
    }
  }
  if (suspects.empty()) return;

  // The build's own tools are not linked in, and a library that it fetched has no source here.
  Names linked = sources_in(build.record.program);
  for (const fs::path& library : build.libraries) linked.merge(sources_in(library));
  append(files, files_below(source));
  std::vector<std::string> bypassed;
  for (const fs::path& file : files) {
    const auto suspect = suspects.extract(file.filename());
    if (suspect && linked.contains(suspect.key()))
      bypassed.push_back(fmt::format("{} (in {})", suspect.key(), suspect.mapped().string()));
  }
  if (bypassed.empty()) return;
  throw Failure(ErrorCode::compiler_bypassed,
                "the build did not compile " + some_of(bypassed) +
                    " through pgokit's compiler wrapper, so that code would leave no counts",
                "Let all of the build use $CC and $CXX, or cc and c++ from PATH. A Makefile or "
                "toolchain file there may name a compiler by its full path.");
}

}  // namespace pgokit::engine
