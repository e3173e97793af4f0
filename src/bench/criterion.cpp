// criterion keeps each case's samples in <case>/<baseline>/sample.json.
#include "bench/result_file.hpp"
#include "bench/timings.hpp"
#include "support/collections.hpp"

namespace pgokit::bench {
namespace {

std::vector<fs::path> sample_files(const fs::path& folder) {
  std::vector<fs::path> files = files_below(folder);
  std::erase_if(files, [](const fs::path& file) { return file.filename() != "sample.json"; });
  return files;
}

}  // namespace

std::vector<std::string> criterion_baselines(const fs::path& folder) {
  std::vector<fs::path> files = sample_files(folder);
  std::ranges::sort(files, {}, [](const fs::path& file) { return fs::last_write_time(file); });
  std::vector<std::string> names;
  for (const fs::path& file : files) {
    const std::string name = file.parent_path().filename();
    if (!has(names, name)) names.push_back(name);
  }
  return names;
}

std::vector<Timings> read_criterion(const fs::path& folder, const std::string& baseline) {
  std::vector<Timings> cases;
  for (const fs::path& file : sample_files(folder)) {
    if (file.parent_path().filename() != baseline) continue;
    Timings& timings = cases.emplace_back();
    timings.name = read_results(file.parent_path() / "benchmark.json", [&](const Json& json) {
      timings.listed_as = json.value("title", "");
      return json.at("full_id").get<std::string>();
    });
    timings.times = read_results(file, [&](const Json& json) {
      if (json.at("times").size() != json.at("iters").size())
        throw unreadable_results(file, "its 'times' and 'iters' differ in length");
      std::vector<Seconds> times;
      for (size_t index = 0; index < json.at("times").size(); ++index) {
        times.emplace_back(1e-9 * json.at("times").at(index).get<double>() /
                           json.at("iters").at(index).get<double>());
      }
      return times;
    });
    timings = checked(std::move(timings), file);
  }
  return cases;
}

}  // namespace pgokit::bench
