#include "builder/autotools.hpp"

#include "support/collections.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pgokit::builder {
namespace {

// Left to itself, libtool links a program to find its libraries where they will be installed, and
// puts a shell script in its place, which would be timed too. With these two settings the program
// finds those of its own build, and `make install` links it again.
constexpr std::string_view libtool_run_path = "lt_cv_shlibpath_overrides_runpath";
const Command runs_where_built = {"--disable-fast-install", std::string(libtool_run_path) + "=no"};

}  // namespace

Values autoreconf_tools(const fs::path& top) {
  if (fs::exists(top / "configure")) return {};
  std::string macros;
  for (const char* name : {"configure.ac", "configure.in"}) {
    if (!fs::exists(top / name)) continue;
    const std::string text = read_file(top / name);
    for (const std::string_view line : split(text, "\n"))
      macros += line.substr(0, std::min(line.find('#'), line.find("dnl ")));
  }
  Values tools = {{"autoreconf", "autoconf"}};
  if (contains(macros, "AM_INIT_AUTOMAKE")) tools.emplace_back("automake", "automake");
  if (contains(macros, "LT_INIT") || contains(macros, "_PROG_LIBTOOL"))
    tools.emplace_back("libtoolize", "libtool");
  if (contains(macros, "AM_GNU_GETTEXT_VERSION")) tools.emplace_back("autopoint", "autopoint");
  if (contains(macros, "PKG_CHECK_MODULES")) tools.emplace_back("pkg-config", "pkgconf");
  return tools;
}

fs::path behind_libtool_script(const fs::path& file) {
  const fs::path real = file.parent_path() / ".libs" / file.filename();
  const bool is_script =
      fs::is_regular_file(real) && fs::is_regular_file(file) && !is_elf_file(file);
  return is_script ? real : file;
}

// What the user's own configure and libtool left, and would not make again.
bool AutotoolsBuilder::is_left_out(const fs::path& path) const {
  return path.filename() == ".libs" || path.filename() == "config.cache" ||
         CommandBuilder::is_left_out(path);
}

void AutotoolsBuilder::configure() const {
  CommandBuilder::configure();
  const fs::path top = copied_top_folder();
  if (const Values tools = autoreconf_tools(top); !tools.empty()) {
    for (const auto& [tool, package] : tools) find_tool(tool, package);
    run("writing the configure script of", {"autoreconf", "--install"}, top);
  }
  Command command = {"./configure"};
  if (contains(MappedFile(top / "configure").bytes(), libtool_run_path)) {
    append(command, runs_where_built);
    // libtool lists a library's exports with nm, and binutils' may find none in Clang's bitcode.
    // The build area has the compiler's own beside its wrappers.
    if (fs::exists(context().folder.parent_path() / "bin/llvm-nm"))
      command.emplace_back("NM=llvm-nm");
  }
  append(command, context().settings.args);
  run("configuring", command, top);
}

void AutotoolsBuilder::compile() const {
  Command command = {"make"};
  append(command, context().settings.targets);
  run("building", command, copied_top_folder());
}

fs::path AutotoolsBuilder::program() const { return behind_libtool_script(Builder::program()); }

}  // namespace pgokit::builder
