// Builds and times what a bisection asks for. Each build is made once, and removed at the end.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "engine/engine.hpp"
#include "explain/bisector.hpp"

namespace pgokit::commands {

class BisectExperiments : public explain::Experiments {
 public:
  using RecipeOf = std::function<Recipe(const explain::Selection&)>;

  // Builds the two ends, which must work.
  BisectExperiments(engine::Engine& engine, const Variant& good, const Variant& bad);
  BisectExperiments(const BisectExperiments&) = delete;
  BisectExperiments& operator=(const BisectExperiments&) = delete;
  ~BisectExperiments() override;

  // Says what selections stand for from now on, and among how many changes.
  void study(RecipeOf recipe_of, size_t changes);

  std::optional<Slowdown> measure(const explain::Selection& before, const explain::Selection& after,
                                  int effort) override;

  size_t builds_beyond_ends() const { return builds_beyond_ends_; }
  std::vector<std::string> configurations() const;
  Findings findings() const;

 private:
  struct Point {
    Variant variant;
    std::optional<engine::Build> build;  // absent if it fails
    bool is_an_end = false;
  };

  Point& build(Variant variant, bool is_an_end);
  void give_up(Point& failed, const Failure& failure);
  Run time(const engine::Build& before, const engine::Build& after, int effort);
  void focus_on_slower_configurations();
  void remove(const Point& point) const;

  engine::Engine& engine_;
  RecipeOf recipe_of_;
  std::map<std::string, Point> points_;  // by their recipes' digests
  std::array<Point*, 2> ends_{};
  std::vector<Configuration> configurations_;
  std::vector<std::string> failures_;
  size_t builds_beyond_ends_ = 0;
  size_t changes_ = 1;
  bool is_focused_ = false;
  uint64_t measurements_ = 0;
  Seconds spent_{};
};

}  // namespace pgokit::commands
