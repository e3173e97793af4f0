// Builds and times what a bisection asks for. Each build is made once, and removed at the end.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "explain/bisector.hpp"
#include "pipeline/building.hpp"

namespace pgokit::pipeline {

class BisectLab : public explain::Experiments {
 public:
  using SettingsOf = std::function<VariantSettings(const explain::Selection&)>;

  // Builds the two ends, which must work.
  BisectLab(const Session& session, const VariantSettings& good, const VariantSettings& bad);
  BisectLab(const BisectLab&) = delete;
  BisectLab& operator=(const BisectLab&) = delete;
  ~BisectLab() override;

  // Says what selections stand for from now on, and among how many changes.
  void study(SettingsOf settings_of, size_t changes);

  std::optional<Slowdown> measure(const explain::Selection& before, const explain::Selection& after,
                                  int effort) override;

  size_t builds_beyond_ends() const { return builds_beyond_ends_; }
  std::vector<std::string> configurations() const;
  Findings findings() const;

 private:
  struct Build {
    VariantSettings settings;
    std::optional<Variant> variant;  // absent if it fails
    bool is_an_end = false;
  };

  Build& build(VariantSettings settings, bool is_an_end);
  void give_up(Build& failed, const Failure& failure);
  Run time(const Variant& before, const Variant& after, int effort);
  void focus_on_slower_configurations();
  void remove(const Build& made) const;

  const Session& session_;
  SettingsOf settings_of_;
  std::map<std::string, Build> builds_;  // by their settings
  std::array<Build*, 2> ends_{};
  std::vector<Configuration> configurations_;
  std::vector<std::string> failures_;
  size_t builds_beyond_ends_ = 0;
  size_t changes_ = 1;
  bool is_focused_ = false;
  uint64_t measurements_ = 0;
  Seconds spent_{};
};

}  // namespace pgokit::pipeline
