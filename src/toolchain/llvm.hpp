// What the compilers that are built on LLVM share: its options, and llvm-profdata.
#pragma once

#include <mutex>

#include "toolchain/toolchain.hpp"

namespace pgokit::toolchain {

class LlvmToolchain : public Toolchain {
 public:
  using Toolchain::Toolchain;

  std::string profile_extension() const override { return ".profdata"; }
  void convert(const std::vector<fs::path>& raw_files, const fs::path& build,
               const fs::path& output, bool protect_untrained) const override;
  void merge(const std::vector<ScaledProfile>& profiles, const fs::path& output,
             bool protect_untrained, int jobs) const override;
  void withhold(const fs::path& profile, const std::set<std::string>& functions) const override;
  std::string check_tools() const override { return profdata(); }

 protected:
  // With `before_lto`, only those that a compile needs if the link optimises.
  std::vector<std::string> llvm_options(const Recipe& recipe, bool before_lto = false) const;
  bool has_tuning(const Tuning& tuning) const override;
  static constexpr const char* evidence_option = "-pgo-view-raw-counts=text";

  virtual std::string llvm_major() const = 0;
  // Where the compiler's own LLVM tools would be.
  virtual fs::path tool_folder() const = 0;
  virtual std::string how_to_install_profdata() const = 0;

 private:
  // Raw files are readable only by the llvm-profdata of the compiler's own version.
  const fs::path& profdata() const;

  mutable std::mutex search_;
  mutable fs::path profdata_;
};

}  // namespace pgokit::toolchain
