#include "module/consumer.hpp"

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::test {
namespace {

Command configure_command(const Command& options) {
  Command command = {"cmake", "-Sapp", "-Bbuild", "-DCMAKE_BUILD_TYPE=Release",
                     "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"};
  append(command, options);
  return command;
}

Environment with_defaults(Environment env) {
  env.insert({{"CMAKE_GENERATOR", "Ninja"}, {"CC", "clang-22"}, {"CXX", "clang++-22"}});
  return env;
}

Command build_command(const std::string& target, const std::string& config) {
  return {"cmake", "--build", "build", "--target", target, "--config", config, "--verbose"};
}

}  // namespace

Consumer::Consumer() {
  write("app/main.c",
        "#ifndef STATUS\n#define STATUS 0\n#endif\nint main(void) { return STATUS; }\n");
}

void Consumer::write_project(const std::string& body, const std::string& languages) const {
  write("app/CMakeLists.txt", "cmake_minimum_required(VERSION 3.16)\nproject(app " + languages +
                                  ")\nfind_package(pgokit 0.3 REQUIRED)\n" + body + "\n");
}

void Consumer::write_simple_project(const std::string& more) const {
  write_project("add_executable(app main.c)\npgo_optimize(TARGET app)\n" + more);
}

void Consumer::write_sources(const Names& names) const {
  for (const std::string& name : names) {
    write("app/" + name + ".c", "int " + name + "_function(void) { return 1; }\n");
  }
}

Json Consumer::made_up_manifest() {
  Json manifest = Json::parse(R"({"format": 1, "chosen": "pgo",
    "compiler": {"family": "clang", "version": "22.0.0"},
                                  "flags": {"compile": ["-DPROFILED"], "link": []}})");
  manifest["profile"]["file"] = made_up_profile;
  return manifest;
}

void Consumer::store(const Json& manifest, const fs::path& folder) const {
  write(folder / manifest.at("profile").at("file").get<std::string>(), "");
  write(folder / "manifest.json", manifest.dump());
}

Ran Consumer::configure(const Command& options, const Environment& env) const {
  return run(configure_command(options), with_defaults(env));
}

Ran Consumer::must_configure(const Command& options, const Environment& env) const {
  return must(configure_command(options), with_defaults(env));
}

Ran Consumer::build(const std::string& target, const std::string& config) const {
  return run(build_command(target, config));
}

Ran Consumer::must_build(const std::string& target, const std::string& config) const {
  return must(build_command(target, config));
}

Consumer::Names Consumer::compiled_with(const std::string& flag) const {
  Names names;
  for (const Json& entry : Json::parse(read("build/compile_commands.json"))) {
    const std::string name = fs::path(entry.at("file").get<std::string>()).filename();
    if (!name.starts_with("stamp-") && contains(entry.at("command").get<std::string>(), flag)) {
      names.insert(name);
    }
  }
  return names;
}

std::string Consumer::stamp_of(const fs::path& binary) const {
  return must_pgo({"inspect", binary, "--json"}).json().value("profile", "");
}

std::string Consumer::said(const Ran& ran) {
  const std::string both = ran.out + ran.err;
  std::string text;
  for (const auto& word : split(both, " \n")) {
    text += word;
    text += ' ';
  }
  return text;
}

}  // namespace pgokit::test
