#include "cli/reply.hpp"

#include <unistd.h>

#include "commands/history.hpp"
#include "store/private_words.hpp"
#include "store/workspace.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::cli {
namespace {

// Anything that may be passed on. Scripts need real paths, and a user's own screen hides nothing.
bool is_published(const Arguments& arguments) {
  if (arguments.keep_private || arguments.for_scripts) return false;
  if (!arguments.makes_report) return arguments.format == "markdown";
  return arguments.format != "terminal" || !arguments.output.empty() ||
         ::isatty(STDOUT_FILENO) == 0;
}

}  // namespace

void refuse_gate(const std::string& subject) {
  throw UsageError(ErrorCode::bad_usage, subject + " has no verdict for --gate to check",
                   "Give --gate to `pgo run`, `pgo bench` or `pgo report`.");
}

fs::path database_of(const Arguments& arguments) {
  return store::Workspace(arguments.options.root()).database();
}

Reply reply_with(Run run, const Arguments& arguments) {
  const bool passes =
      arguments.options.gate && verdict::analyse(run).verdict == verdict::Verdict::ship;
  return reply_with(commands::GatedRun{std::move(run), passes}, arguments);
}

Reply reply_with(commands::GatedRun gated, const Arguments& arguments) {
  Run& run = gated.run;
  Reply reply;
  const bool has_verdict = run.kind != RunKind::crossval;
  if (arguments.options.gate && !gated.passes) reply.status = gate_said_no;
  if (arguments.format == "html" && has_verdict && run.id > 0) {
    const commands::History history(database_of(arguments), PGOKIT_VERSION);
    reply.stored.history = history.leading_to(run);
    reply.stored.crossval = history.crossval_for(run);
  }
  reply.stored.run = std::move(run);
  return reply;
}

Reply reply_with_history(const Arguments& arguments) {
  if (arguments.options.gate) refuse_gate("a list of runs");
  report::require_format(arguments.format, report::history_formats, "a list of runs");
  return {
      .stored = {.history = commands::History(database_of(arguments), PGOKIT_VERSION).latest()}};
}

std::string render(Reply reply, const Arguments& arguments) {
  if (is_published(arguments)) {
    std::vector<PrivateWord> words = store::private_words_of({.root = arguments.options.root()});
    append(words, store::private_words_here());
    report::redact(reply.stored, reply.output, words);
  }
  return report::render(reply.stored, reply.output, arguments.format, arguments.details);
}

}  // namespace pgokit::cli
