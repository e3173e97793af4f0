// From what a command found to the text that it prints.
#pragma once

#include <optional>

#include "report/history_report.hpp"
#include "verdict/analysis.hpp"

namespace pgokit::report {

inline const std::vector<std::string> text_formats = {"terminal", "markdown", "json"};
inline const std::vector<std::string> page_formats = {"terminal", "markdown", "json", "html"};
inline const std::vector<std::string> history_formats = {"terminal", "markdown", "json",
                                                         "html",     "svg",      "csv"};
inline const std::vector<std::string> run_formats = {
    "terminal", "markdown", "json", "html", "svg", "csv", "hyperfine", "github-action-benchmark"};

// The format that a file's name suggests.
std::string format_for(const fs::path& file);

void require_format(const std::string& format, const std::vector<std::string>& formats,
                    const std::string& subject);

// The stored runs that a report is derived from. Beside a run, the others are its context.
struct Stored {
  std::optional<Run> run;
  std::optional<Run> crossval;
  std::optional<std::vector<PastRun>> history;
  // Of `run` before it was redacted. Its verdict depends on no other text.
  std::optional<verdict::FurtherNeeds> further_needs;
};

// Makes both fit to publish.
void redact(Stored& stored, Output& output, const std::vector<PrivateWord>& words);

// The report of what is stored, followed by `output`.
std::string render(const Stored& stored, const Output& output, const std::string& format,
                   bool with_details);

}  // namespace pgokit::report
