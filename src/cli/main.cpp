#include "cli/main.hpp"

#include <iostream>

#include "cli/command_line.hpp"
#include "cli/escapes.hpp"
#include "cli/stderr_progress.hpp"
#include "process/interrupt.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace pgokit::cli {
namespace {

void print(const std::string& text) {
  write_all(Descriptor(::dup(STDOUT_FILENO)), text, "standard output");
}

Reply execute(const CommandLine& line) {
  StderrProgress progress;
  return line.execute(progress);
}

int run(const std::vector<std::string>& words) {
  CommandLine line;
  if (const auto text = line.parse(words)) {
    print(*text);
    return done;
  }
  process::catch_interrupts();
  Reply reply = execute(line);
  process::throw_if_interrupted();

  const ExitStatus status = reply.status;
  const Arguments& arguments = line.arguments();
  const std::string text = render(std::move(reply), arguments);
  if (arguments.output.empty()) {
    print(text);
  } else {
    write_file(arguments.output, text);
  }
  return status;
}

}  // namespace

int main(const std::vector<std::string>& words) {
  // Taken from the words, since the error may be that they cannot be parsed.
  const bool as_json = has(words, "--json") || has(words, "--format=json") ||
                       !std::ranges::search(words, std::array{"--format", "json"}).empty();
  const auto fail = [&](const Error& error, int status) {
    const std::string message = without_escapes(error.what());
    const std::string hint = without_escapes(error.hint());
    std::cerr << "pgo: " << message << "\n" << hint << "\n";
    if (as_json) {
      Reply reply;
      reply.output.json["error"] = {
          {"code", name_of(error.code())}, {"message", message}, {"hint", hint}};
      // In no folder, since the trouble may be that the working one is gone.
      std::cout << render(std::move(reply), {.options = {.config = "/"},
                                             .format = "json",
                                             .for_scripts = has(words, "--json"),
                                             .makes_report = true,
                                             .keep_private = has(words, "--keep-private")});
    }
    return status;
  };
  try {
    return run(words);
  } catch (const UsageError& error) {
    return fail(error, bad_usage);
  } catch (const Error& error) {
    return fail(error, failed);
  } catch (const Interrupted& interrupt) {
    return fail({ErrorCode::interrupted, "interrupted", "Stored profiles and past runs are whole."},
                signal_base + interrupt.signal);
  } catch (const std::exception& error) {
    return fail({ErrorCode::system_error, error.what(),
                 "Check the path, its permissions and the free space."},
                failed);
  }
}

}  // namespace pgokit::cli
