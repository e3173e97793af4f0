#include "verdict/processors.hpp"

#include <fmt/core.h>

#include <map>

#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::verdict {

std::vector<Processor> processors_of(const Analysis& analysis, size_t contenders) {
  const Run& run = *analysis.run;
  std::map<std::string, Results> by_cpu;
  for (const ConfigurationResult& result : analysis.configurations)
    by_cpu[run.machine_of(*result.measurement).cpu].push_back(&result);
  if (by_cpu.size() == 1)
    return {{by_cpu.begin()->first, analysis.configurations.size(), analysis.overall}};

  std::vector<Processor> processors;
  for (const auto& [cpu, results] : by_cpu) {
    Processor& processor = processors.emplace_back(Processor{cpu, results.size(), {}});
    for (const VariantRecord& variant : run.variants) {
      if (auto mean = overall_of(variant.name, results, run.min_effect, contenders * by_cpu.size()))
        processor.overall.push_back(std::move(*mean));
    }
  }
  return processors;
}

std::string processor_suffix(const Analysis& analysis, const Measurement& measurement) {
  return analysis.processors.size() > 1 ? " on " + analysis.run->machine_of(measurement).cpu : "";
}

std::optional<std::string> slower_processor(const Analysis& analysis, const std::string& variant) {
  for (const Processor& processor : analysis.processors) {
    const Overall* mean = find_by(processor.overall, &Overall::variant, variant);
    if (mean != nullptr && mean->outcome == stats::Outcome::slower) return processor.cpu;
  }
  return std::nullopt;
}

Findings processor_findings(const Analysis& analysis) {
  if (analysis.processors.size() < 2) return {};
  const auto describe = [](const Processor& processor) {
    return fmt::format("{} ({})", processor.cpu,
                       count_of(processor.configurations, "configuration"));
  };
  return {{FindingCode::mixed_cpus,
           "Timed on different CPU models, so the overall figure mixes them, and times from two of "
           "them cannot be compared: " +
               some_of(map_to_vector(analysis.processors, describe)) + "."}};
}

}  // namespace pgokit::verdict
