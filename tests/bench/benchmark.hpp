// Benchmarks whose results do not depend on the machine: their scripts report their own times.
#pragma once

#include <fmt/core.h>

#include "sandbox/sandbox.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::test {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

// So short that only the warm-up and the fewest rounds, four, are run.
inline constexpr const char* no_budget = "1us";
// So long that measuring ends on seeing the answer.
inline constexpr const char* ample_budget = "1h";

class Benchmark : public Sandbox {
 protected:
  // `./takes 10` reports an iteration of 10 ms.
  Benchmark() { write_reporter("takes", "echo iteration $1 ms"); }

  // What `body` prints is its report. In it, $run counts the runs with the same arguments from 0.
  void write_reporter(const fs::path& file, const std::string& body) const {
    write_script(file, R"(run=0; [ ! -f "$0.$*" ] || read run < "$0.$*"; echo $((run + 1)) > "$0.$*"
exec >> "$PGOKIT_REPORT"
)" + body);
  }

  Ran bench(Command arguments, const char* budget = no_budget) const {
    arguments.insert(arguments.begin(), {"bench", "--json", "--budget", budget});
    return must_pgo(arguments);
  }

  std::vector<std::string> lines(const fs::path& file) const {
    const std::string text = read(file);
    return map_to_vector(split(text, "\n"), [](auto line) { return std::string(line); });
  }
};

inline double number(const Json& object, const char* key) { return object.at(key).get<double>(); }

inline Json comparison(const Ran& ran, size_t index = 0) {
  return ran.json().at("comparisons").at(index);
}

inline Json times(const Ran& ran, const std::string& variant, size_t configuration = 0) {
  return ran.json().at("configurations").at(configuration).at("variants").at(variant);
}

inline Json metric(const Ran& ran, const std::string& variant, const std::string& name,
                   size_t configuration = 0) {
  const Json distribution = times(ran, variant, configuration);
  for (const Json& each : distribution.at("metrics")) {
    if (each.at("name") == name) return each;
  }
  throw std::runtime_error("no metric " + name + " in " + distribution.dump());
}

// Its message; empty if there is none.
inline std::string finding(const Ran& ran, const std::string& code) {
  const Json findings = ran.json().at("findings");
  for (const Json& each : findings) {
    if (each.at("code") == code) return each.at("message");
  }
  return "";
}

inline std::vector<std::string> configuration_names(const Ran& ran) {
  return map_to_vector(ran.json().at("configurations"),
                       [](const Json& each) { return each.at("name").get<std::string>(); });
}

}  // namespace pgokit::test
