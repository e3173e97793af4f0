#include "report/formats.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <map>

#include "report/crossval_report.hpp"
#include "report/csv.hpp"
#include "report/other_tools.hpp"
#include "report/privacy.hpp"
#include "report/release_notes.hpp"
#include "report/run_charts.hpp"
#include "report/run_page.hpp"
#include "report/run_report.hpp"
#include "support/collections.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pgokit::report {
namespace {

constexpr int json_schema = 1;

// Ends a report with what the command has to add.
struct Ending {
  const Output& addition;
  const std::string& format;
  bool with_details = false;

  std::string text(Output output) const {
    append(output.document, addition.document);
    if (format == "markdown") return render_markdown(output.document);
    if (format == "terminal") return render_terminal(output.document, with_details);
    output.json["schema"] = json_schema;
    if (!addition.json.is_null()) output.json.update(addition.json);
    return json_text(output.json);
  }

  std::string html(Page page) const {
    add_sections(page, addition.document);
    return render_html(page);
  }
};

Page context_of(const Stored& stored) {
  Page page;
  if (stored.crossval) page = crossval_page(*stored.crossval);
  if (const Intervals chart = stored.history ? history_chart(*stored.history) : Intervals();
      !chart.empty())
    page.push_back(
        {{"History", {Paragraph{"The chosen variant of this run and of those before it."}}},
         {chart}});
  return page;
}

std::string render_run(const Stored& stored, const Ending& ending) {
  const verdict::Analysis analysis = stored.further_needs
                                         ? verdict::analyse(*stored.run, *stored.further_needs)
                                         : verdict::analyse(*stored.run);
  const std::string& format = ending.format;
  if (format == "markdown") return ending.text({release_notes(analysis), {}});
  if (format == "html") return ending.html(run_page(analysis, context_of(stored)));
  if (format == "svg") return run_svg(analysis);
  if (format == "csv") return render_csv(run_records(analysis));
  if (format == "hyperfine") return json_text(hyperfine_json(analysis));
  if (format == "github-action-benchmark") return json_text(action_benchmark_json(analysis));
  if (format == "terminal") return ending.text({run_document(analysis), {}});
  return ending.text({{}, whole_run_json(analysis)});
}

std::string render_crossval(const Run& run, const Ending& ending) {
  require_format(ending.format, page_formats, "a cross-validation");
  if (ending.format == "html") return ending.html(crossval_page(run));
  Output output = describe(verdict::cross_validate(run));
  output.json["run"] = run.id;
  return ending.text(std::move(output));
}

std::string render_history(const std::vector<PastRun>& runs, const Ending& ending) {
  if (ending.format == "csv") return render_csv(history_records(runs));
  const Intervals chart = history_chart(runs);
  if (ending.format == "svg")
    return render_svg("History", {"The speed-up of each run's chosen variant, with 95% intervals."},
                      chart);
  Output output = describe_history(runs);
  if (ending.format != "html") return ending.text(std::move(output));
  Panel panel{{"History", output.document.front().blocks}, {}};
  if (!chart.empty()) panel.charts.emplace_back(chart);
  return ending.html({panel});
}

}  // namespace

std::string format_for(const fs::path& file) {
  static const std::map<std::string, std::string> by_extension = {
      {".md", "markdown"}, {".markdown", "markdown"}, {".html", "html"}, {".htm", "html"},
      {".svg", "svg"},     {".csv", "csv"},           {".json", "json"}};
  const auto entry = by_extension.find(boost::to_lower_copy(file.extension().string()));
  return entry == by_extension.end() ? "terminal" : entry->second;
}

void require_format(const std::string& format, const std::vector<std::string>& formats,
                    const std::string& subject) {
  if (has(formats, format)) return;
  throw UsageError(ErrorCode::bad_usage, fmt::format("{} has no {} form", subject, format),
                   "Give --format one of: " + join(formats, ", ") + ".");
}

void redact(Stored& stored, Output& output, const std::vector<PrivateWord>& words) {
  Redactor first = stored.run ? Redactor(words, *stored.run) : Redactor(words);
  if (stored.run) {
    Json further_needs = verdict::further_needs_in(*stored.run);
    first.redact(*stored.run);
    first.redact(further_needs);
    stored.further_needs = further_needs.get<verdict::FurtherNeeds>();
  }
  first.redact(output);
  if (stored.crossval) Redactor(words, *stored.crossval).redact(*stored.crossval);
  if (!stored.history) return;
  for (auto& [run, conclusion] : *stored.history) {
    Redactor redactor(words, run);
    redactor.redact(run);
    redactor.redact(conclusion);
  }
}

std::string render(const Stored& stored, const Output& output, const std::string& format,
                   bool with_details) {
  const Ending ending{output, format, with_details};
  if (stored.run && stored.run->kind == RunKind::crossval)
    return render_crossval(*stored.run, ending);
  if (stored.run) return render_run(stored, ending);
  if (stored.history) return render_history(*stored.history, ending);
  return format == "html" ? ending.html({}) : ending.text({});
}

}  // namespace pgokit::report
