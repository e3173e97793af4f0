#include "farm/slurm_output.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.hpp"

namespace pgokit::farm::slurm {

std::optional<size_t> number_after(std::string_view text, std::string_view key) {
  const size_t start = text.find(key);
  if (start == std::string_view::npos) return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(" =", start + key.size()), text.size()));
  size_t number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

std::string array_id_in(std::string_view answer) {
  const auto lines = split(answer, "\n");
  return lines.empty() ? "" : std::string(lines.back().substr(0, lines.back().find(';')));
}

bool tells_of_lost_connection(std::string_view errors) {
  // The last is what Slurm says when the other end hangs up and the kernel gives no reason.
  constexpr std::array signs = {"Unable to contact slurm controller",
                                "Socket timed out",
                                "Zero Bytes",
                                "Connection re",
                                "standby mode",
                                "Transport endpoint",
                                "Unexpected missing socket error"};
  return std::ranges::any_of(signs, [&](const char* sign) { return contains(errors, sign); });
}

std::vector<TaskState> tasks_in(std::string_view listing) {
  std::vector<TaskState> tasks;
  for (const std::string_view line : split(listing, "\n")) {
    const auto fields = split(line, "|");
    if (fields.size() >= 3)
      tasks.push_back({std::string(fields[0]), std::string(fields[1]), std::string(fields[2])});
  }
  return tasks;
}

}  // namespace pgokit::farm::slurm
