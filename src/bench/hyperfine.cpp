#include "bench/result_file.hpp"
#include "bench/timings.hpp"
#include "support/collections.hpp"

namespace pgokit::bench {

std::vector<Timings> read_hyperfine(const fs::path& file) {
  return read_results(file, [](const Json& json) {
    return map_to_vector(json.at("results"), [](const Json& result) {
      return Timings{.name = result.at("command"),
                     .times = result.at("times").get<std::vector<Seconds>>()};
    });
  });
}

}  // namespace pgokit::bench
