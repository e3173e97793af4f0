#include "sandbox/sandbox.hpp"

#include "process/run.hpp"
#include "store/profile_store.hpp"
#include "support/collections.hpp"
#include "toolchain/toolchain.hpp"

namespace pgokit::test {

std::vector<std::string> Ran::finding_codes() const {
  return map_to_vector(json().at("findings"),
                       [](const Json& finding) { return finding.at("code").get<std::string>(); });
}

std::ostream& operator<<(std::ostream& stream, const Ran& ran) {
  return stream << "status " << ran.status << "\nstdout:\n" << ran.out << "\nstderr:\n" << ran.err;
}

Sandbox::Sandbox() {
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "pgokit-test-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  top_ = pattern;
  root = top_ / "project";
  fs::create_directory(root);
}

Sandbox::~Sandbox() {
  if (HasFailure()) {
    std::cerr << "Kept " << root << "\n";
    return;
  }
  std::error_code ignored;
  fs::remove_all(top_, ignored);
}

void Sandbox::write(const fs::path& file, const std::string& text) const {
  fs::create_directories((root / file).parent_path());
  write_file(root / file, text);
}

void Sandbox::write_script(const fs::path& file, const std::string& body) const {
  write(file, "#!/bin/sh\n" + body + "\n");
  fs::permissions(root / file, fs::perms(0755));
}

std::string Sandbox::read(const fs::path& file) const { return read_file(root / file); }

Ran Sandbox::run(const Command& command, const Environment& env) const {
  process::Invocation invocation{.command = command,
                                 .directory = root,
                                 .env = env,
                                 .output = top_ / "stdout",
                                 .errors = top_ / "stderr"};
  for (const char* name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "RUSTFLAGS"})
    ::unsetenv(name);
  invocation.env.emplace("PATH", PGOKIT_PREFIX "/bin:" + environment_value("PATH"));
  const process::Result result = process::run(invocation);
  if (!result.start_error.empty()) throw std::runtime_error(result.start_error);
  return {result.exit_status, read_file(invocation.output), read_file(invocation.errors)};
}

Ran Sandbox::pgo(Command arguments) const {
  arguments.insert(arguments.begin(), "pgo");
  return run(arguments);
}

Ran Sandbox::must(const Command& command, const Environment& env) const {
  Ran ran = run(command, env);
  if (ran.status != 0)
    throw std::runtime_error(shell_line(command) + ": " + testing::PrintToString(ran));
  return ran;
}

Ran Sandbox::must_pgo(Command arguments) const {
  arguments.insert(arguments.begin(), "pgo");
  return must(arguments);
}

void Sandbox::write_c_project(const std::string& main_c, const std::string& rest) const {
  write("src/main.c", main_c);
  write("pgo.toml", R"(name = "tiny"
source = "src"
[build]
command = ["cc", "-O2", "main.c", "-o", "tiny"]
program = "tiny"
)" + rest + "\n[search]\nenabled = false\n");
}

uint64_t Sandbox::stored_count(const std::string& function) const {
  const store::ProfileStore store(root / "profiles");
  uint64_t count = 0;
  for (const profile::Function& each :
       toolchain::read_profile(store.intact(store.find_manifest().value().profile.file))
           .functions) {
    if (each.name.substr(each.name.find_last_of(";:") + 1) == function)
      count += std::ranges::max(each.counts);
  }
  return count;
}

}  // namespace pgokit::test
