#include "builder/compiler_call.hpp"

#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

#include <set>

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

using Words = std::set<std::string_view>;

const Words options_with_a_value = {
    "-o",      "-x",         "-I",           "-D",      "-U",       "-L",          "-l",
    "-MF",     "-MT",        "-MQ",          "-MJ",     "-include", "-imacros",    "-isystem",
    "-iquote", "-idirafter", "-isysroot",    "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor",
    "-mllvm",  "-target",    "-T",           "-u",      "-z",       "-B",          "-e",
    "--param", "--sysroot",  "-include-pch", "-specs"};
const Words options_that_make_no_code = {"-E", "-M", "-MM", "-fsyntax-only", "--version", "-###"};
const Words options_that_stop_before_a_program = {"-c", "-S", "-r"};
const Words source_extensions = {".c", ".cc", ".cpp", ".cxx", ".c++",  ".C", ".cp", ".CPP",
                                 ".i", ".ii", ".m",   ".mm",  ".cppm", ".h", ".hpp"};

bool is_probe_path(const fs::path& path) {
  if (path.stem() == "conftest" || path.stem() == "flag_check") return true;
  return std::ranges::any_of(path, [](const fs::path& part) {
    return part == "CMakeScratch" || part == "CMakeTmp" || part == "meson-private" ||
           part.string().starts_with("CompilerIdC");
  });
}

}  // namespace

Command with_response_files(const Command& arguments) {
  llvm::SmallVector<const char*> words;
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, llvm::cl::TokenizeGNUCommandLine);
  // The compiler will report a file that cannot be read.
  llvm::consumeError(context.expandResponseFiles(words));
  return {words.begin(), words.end()};
}

bool takes_a_value(std::string_view option) { return options_with_a_value.contains(option); }

Command target_options(const Command& arguments) {
  static const Words switches = {"-m32", "-m64", "-mx32"};
  static const Words with_a_value = {"--sysroot", "-isysroot", "--target",
                                     "-target",   "-specs",    "--specs"};
  const Command words = with_response_files(arguments);
  Command options;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (switches.contains(word)) options.push_back(word);
    const std::string name = word.substr(0, word.find('='));
    const bool is_joined = name != word;
    if (!with_a_value.contains(name) || (!is_joined && at + 1 == words.size())) continue;
    std::string value = is_joined ? word.substr(name.size() + 1) : words[++at];
    if (!name.ends_with("target") && fs::exists(value)) value = fs::absolute(value);
    append(options, is_joined ? Command{name + "=" + value} : Command{name, value});
  }
  return options;
}

CompilerCall classify(const Command& arguments, const fs::path& directory) {
  const Command words = with_response_files(arguments);
  CompilerCall call;
  bool makes_code = true;
  bool stops_early = false;
  bool has_input = false;
  std::string language = "none";
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (takes_a_value(word) && at + 1 < words.size()) {
      if (word == "-o") call.output = words[at + 1];
      if (word == "-x") language = words[at + 1];
      ++at;
    } else if (word.starts_with('-') && word != "-") {
      if (word.starts_with("-x")) language = word.substr(2);
      if (word.starts_with("-o")) call.output = word.substr(2);
      if (options_that_make_no_code.contains(word) || word.starts_with("-print-"))
        makes_code = false;
      if (options_that_stop_before_a_program.contains(word)) stops_early = true;
    } else {
      const std::string extension = fs::path(word).extension();
      has_input = true;
      if (language == "none" ? source_extensions.contains(extension)
                             : !language.starts_with("assembler"))
        call.sources.emplace_back(word);
      stops_early |= language.ends_with("-header") || extension == ".h" || extension == ".hpp";
      call.is_probe |= word == "/dev/null" || is_probe_path(directory / word);
    }
  }
  call.is_probe |= call.output == "/dev/null";
  // A bare link has no C library for our objects to call. But libtool links C++ so, and names it.
  stops_early |= has(words, "-nostdlib") && !has(words, "-lc");
  call.compiles = makes_code && !call.sources.empty();
  call.links = makes_code && has_input && !stops_early;
  return call;
}

}  // namespace pgokit::builder
