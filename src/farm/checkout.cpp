#include "farm/checkout.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <array>

#include "support/collections.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"
#include "train/identity.hpp"

namespace pgokit::farm {
namespace {

bool looks_like_source(const fs::path& file) {
  static const auto extensions = split(
      ".c .cc .cpp .cxx .c++ .C .cppm .ixx .h .hh .hpp .hxx .H .inc .inl .ipp .tcc .def .m .mm .cu "
      ".s .S .asm .rs .y .yy .l .ll .re .rl .proto .td .cmake .mk .mak .ac .am",
      " ");
  static const auto names = split(
      "CMakeLists.txt meson.build meson.options meson_options.txt Cargo.toml Cargo.lock Makefile "
      "makefile GNUmakefile configure",
      " ");
  const fs::path name = file.extension() == ".in" ? file.stem() : file.filename();
  return has(extensions, name.extension().string()) || has(names, name.string());
}

// Such as a build folder of the user's own.
bool is_generated(const fs::path& folder) {
  const std::string name = folder.filename();
  return name.starts_with('.') || name == "CMakeFiles" ||
         std::ranges::any_of(
             std::array{"CMakeCache.txt", "meson-private", "CACHEDIR.TAG", "pyvenv.cfg"},
             [&](const char* mark) { return ::access((folder / mark).c_str(), F_OK) == 0; });
}

}  // namespace

// The longer first, since one may hold the other.
Values Checkout::places() const {
  Values places = {{"{root}", project_.root}, {"{source}", project_.source}};
  if (places[1].second.size() > places[0].second.size()) std::swap(places[0], places[1]);
  return places;
}

// Not made normal, so that ../data moves with the checkout.
std::string Checkout::name_of(const fs::path& path) const {
  for (const auto& [name, folder] : places()) {
    if (path.string().starts_with(folder + "/")) return name + path.string().substr(folder.size());
  }
  return path;
}

fs::path Checkout::path_of(const std::string& name) const {
  for (const auto& [start, folder] : places()) {
    if (name.starts_with(start)) return folder + name.substr(start.size());
  }
  return name;
}

std::string Checkout::shown(const std::string& name) const {
  const fs::path path = path_of(name).lexically_normal();
  return is_inside(path, project_.root) ? path.lexically_relative(project_.root) : path;
}

std::string Checkout::config_digest() const {
  std::string text = read_file(project_.file);
  // The CMake module writes absolute paths, also into a script that it names after its contents.
  const std::vector<std::string>& args = project_.build.args;
  for (size_t at = 1; at < args.size(); ++at) {
    if (args[at - 1] == "-C" && fs::is_regular_file(project_.root / args[at]))
      text = replace_all(text, args[at], "") + read_file(project_.root / args[at]);
  }
  // Only from their start, since a root such as /src can be a part of other paths.
  for (const auto& [name, folder] : places()) {
    for (const char before : std::string_view("\"'=; "))
      text = replace_all(text, before + folder, before + name);
  }
  return Digest().add("pgo.toml", text).hex();
}

std::map<std::string, std::string> Checkout::circumstances() const {
  utsname system{};
  ::uname(&system);
  std::map<std::string, std::string> all = {
      {"processor architecture", system.machine},
      {"version of pgokit", digest_of_path(installed_file("counts.c"))}};
  for (const std::string variable : {"CFLAGS", "CXXFLAGS", "CPPFLAGS", "RUSTFLAGS"}) {
    std::string flags = environment_value(variable.c_str());
    for (const auto& [name, folder] : places()) flags = replace_all(flags, folder, name);
    all["$" + variable] = Digest().add("flags", flags).hex();
  }
  return all;
}

FileDigests Checkout::sources() const {
  FileDigests digests;
  for (fs::recursive_directory_iterator
           walk(project_.source, fs::directory_options::skip_permission_denied),
       end;
       walk != end; ++walk) {
    const fs::path& path = walk->path();
    std::error_code broken_link;
    if (walk->is_directory(broken_link) && is_generated(path)) walk.disable_recursion_pending();
    if (walk->is_regular_file(broken_link) && looks_like_source(path))
      digests[name_of(path)] = digest_of_path(path);
  }
  return digests;
}

FileDigests Checkout::named_files(const std::vector<Configuration>& configurations,
                                  const std::set<fs::path>& written,
                                  fs::file_time_type start) const {
  train::WorkIdentifier identifier(project_);
  for (const Configuration& each : configurations) identifier.identify(each);
  const auto is_output = [&, end = fs::file_time_type::clock::now()](const fs::path& file) {
    const fs::file_time_type time = fs::last_write_time(file);
    return (start <= time && time <= end) || written.contains(fs::canonical(file));
  };
  FileDigests digests;
  for (const auto& [path, digest] : identifier.files()) {
    if (digest.empty()) continue;
    const std::string name = name_of(path);
    // A machine's own tools, such as /bin/sh, may differ.
    if (name.starts_with('/') && fs::is_regular_file(path) && ::access(path.c_str(), X_OK) == 0)
      continue;
    digests[name] = std::ranges::any_of(files_below(path), is_output) ? "" : digest;
  }
  return digests;
}

const std::string& Checkout::digest_of(const std::string& name) {
  const auto [entry, is_new] = digests_.try_emplace(name);
  if (is_new && fs::exists(path_of(name))) entry->second = digest_of_path(path_of(name));
  return entry->second;
}

}  // namespace pgokit::farm
