#include "init/config_text.hpp"

#include <fmt/core.h>

#include <set>

#include "builder/build_systems.hpp"
#include "init/compiler_guess.hpp"
#include "process/run.hpp"
#include "process/supervisor.hpp"
#include "runner/libraries.hpp"
#include "support/collections.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pgokit::init {
namespace {

// What the first workload asks of a program until its user gives it real work, as tried in turn.
const Command harmless_options = {"--version", "--help", "-v", "-h"};

// TOML's strings are JSON's.
std::string quoted(const std::string& text) { return replace_all(json_text(text, -1), "\n", ""); }

std::string line(const std::string& key, const std::string& value) {
  return value.empty() ? "" : key + " = " + quoted(value) + "\n";
}

std::string line(const std::string& key, const Command& words) {
  return words.empty() ? "" : key + " = [" + join(map_to_vector(words, quoted), ", ") + "]\n";
}

std::string in_build(const fs::path& path, const fs::path& folder) {
  return path == folder ? "{build}" : "{build}/" + path.lexically_relative(folder).string();
}

// A program without a run path takes the system's copy of its own libraries, or finds none. Gives
// the LD_LIBRARY_PATH that it then needs. ldd's lines are "NAME => PATH (ADDRESS)".
std::string library_path(const fs::path& program, const fs::path& folder) {
  const std::vector<fs::path> libraries = runner::shared_libraries(folder);
  if (libraries.empty()) return {};
  const std::string listing = process::ask({"ldd", program}).value_or("");
  const auto is_own = [own = fs::canonical(folder)](std::string_view place) {
    return place.starts_with('/') &&
           is_inside(fs::weakly_canonical(place.substr(0, place.rfind(" ("))), own);
  };
  bool misses_one = false;
  for (const std::string_view entry : split(listing, "\t\n")) {
    constexpr std::string_view arrow = " => ";
    const size_t at = entry.find(arrow);
    misses_one |= at != std::string_view::npos && !is_own(entry.substr(at + arrow.size())) &&
                  std::ranges::any_of(libraries, [&](const fs::path& library) {
                    return library.filename() == entry.substr(0, at);
                  });
  }
  if (!misses_one) return {};
  // All of them, since ldd cannot say what a library that it did not find needs in turn.
  std::set<std::string> folders;
  for (const fs::path& library : libraries) folders.insert(in_build(library.parent_path(), folder));
  return join({folders.begin(), folders.end()}, ":");
}

std::string env_line(const std::string& path) {
  return path.empty() ? ""
                      : "env = { LD_LIBRARY_PATH = " + quoted(path) +
                            " }  # or it would not load this build's libraries\n";
}

// The program is never run without arguments: it could do anything.
std::string harmless_workload(const fs::path& program, const fs::path& folder) {
  const std::string path = library_path(program, folder);
  Environment env;
  if (!path.empty()) env["LD_LIBRARY_PATH"] = replace_all(path, "{build}", folder.string());
  const auto lines_for = [&](const std::string& option) {
    return line("command", Command{"{program}", option}) + env_line(path);
  };
  process::Supervisor supervisor;
  std::string refused;
  for (const std::string& option : harmless_options) {
    const process::Request request{
        .invocations = {{.command = {program, option}, .directory = folder, .env = env}},
        .timeout = Seconds(5)};
    const process::Result result = supervisor.run(request).front();
    if (result.ended_with(0)) return lines_for(option);
    if (refused.empty() && result.signal == 0 && result.ended_with(result.exit_status)) {
      refused = lines_for(option) + fmt::format("exit_status = {}  # remove this with {}\n",
                                                result.exit_status, option);
    }
  }
  return refused.empty() ? lines_for(harmless_options.front()) : refused;
}

std::string workloads_text(const std::vector<Program>& programs, const fs::path& folder) {
  std::string text;
  for (const Program& program : programs) {
    if (!program.is_benchmark || program.file.empty()) continue;
    const bool is_main = &program == &programs.front();
    text += "\n# Each case of this benchmark is a configuration.\n[[workload]]\n" +
            line("name", replace_all(replace_all(program.name, "/", "-"), ":", "-")) +
            line("command", Command{is_main ? "{program}" : in_build(program.file, folder)}) +
            env_line(library_path(program.file, folder));
  }
  if (programs.front().is_benchmark) return text;

  const bool has_benchmarks = !text.empty();
  text +=
      "\n# Make this what your users really run: the profile is only as good as the workload.\n";
  text += has_benchmarks ? "# [[workload]]\n# name = \"main\"\n"
                         : "[[workload]]\nname = \"main\"\n" +
                               harmless_workload(programs.front().file, folder);
  return text + R"(# command = ["{program}", "--mode", "{mode}", "{input}"]
# stdin = "{input}"                       # if it reads standard input
# matrix = { mode = ["fast", "small"] }   # each cell is trained on and timed
# train = { input = "data/train.txt" }
# eval = { input = "data/held-out.txt" }  # different from the training input
# overlap = true                          # if runs share no file or port: faster and more precise
)";
}

}  // namespace

bool is_placeholder(const Workload& workload) {
  const Command& command = workload.command;
  return workload.name == "main" && workload.stdin_file.empty() && command.size() == 2 &&
         command[0] == "{program}" && has(harmless_options, command[1]);
}

std::string config_text(const Project& project, const std::vector<Program>& programs,
                        const fs::path& folder) {
  const BuildSettings& build = project.build;
  std::string text = line("name", project.name) + "\n[build]\n" + line("system", build.system) +
                     line("cc", build.cc) + line("cxx", build.cxx) +
                     line("command", build.command) + line("args", build.args) +
                     line("targets", build.targets) + line("program", programs.front().name);
  if (programs.size() > 1) {
    auto others =
        map_to_vector(programs, [](const Program& program) { return quoted(program.name); });
    others.erase(others.begin());
    text += "# Other programs: " + some_of(others, 8) + "\n";
    if (builder::system_of(build).has_target_for_each_program()) {
      text += "# To spare each variant the rest, if no workload needs it:\n# " +
              line("targets", Command{programs.front().file.filename()});
    }
  }
  text += workloads_text(programs, folder);
  if (const std::string other = promising_compiler(build.cc); !other.empty()) {
    text +=
        "\n# Another compiler that may optimise better. This times it against release too:\n"
        "# [variant.other-compiler]\n# optimize = true\n# " +
        line("cc", other);
  }
  return text;
}

}  // namespace pgokit::init
