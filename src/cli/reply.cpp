#include "cli/reply.hpp"

#include "report/run_report.hpp"

namespace pgokit::cli {

Reply reply_with(const Run& run, const Arguments& arguments) {
  const verdict::Analysis analysis = verdict::analyse(run);
  const bool refused = arguments.gate && analysis.verdict != verdict::Verdict::ship;
  return {report::describe(analysis), refused ? gate_said_no : done};
}

std::string render(Reply reply, const Arguments& arguments) {
  report::Output& output = reply.output;
  if (arguments.format == "markdown") return report::render_markdown(output.document);
  if (arguments.format == "terminal")
    return report::render_terminal(output.document, arguments.details);
  output.json["schema"] = json_schema;
  return json_text(output.json);
}

}  // namespace pgokit::cli
