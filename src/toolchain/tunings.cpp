#include "toolchain/tunings.hpp"

namespace pgokit::toolchain {
namespace {

Command on_x86_64([[maybe_unused]] const Command& options) {
#ifdef __x86_64__
  return options;
#else
  return {};
#endif
}

}  // namespace

const std::vector<Tuning>& all_tunings() {
  static const std::vector<Tuning> tunings = {
      {.name = "o3", .gcc = {"-O3"}, .clang = {"-O3"}, .sets_level = true},
      // A branch lets the processor load ahead, where a conditional move must wait.
      {.name = "branches",
       .gcc = {"-fno-if-conversion", "-fno-if-conversion2"},
       .llvm = on_x86_64({"-x86-cmov-converter-force-all"}),
       .oldest_llvm = 15,
       .acts_at_link = true},
      // A wide load of fields that were just stored one by one stalls.
      {.name = "no-slp", .gcc = {"-fno-tree-slp-vectorize"}, .llvm = {"-slp-threshold=10000"}},
      {.name = "inline",
       .gcc = {"--param=max-inline-insns-auto=100", "--param=inline-unit-growth=100"},
       .llvm = {"-inline-threshold=750", "-hot-callsite-threshold=6000", "-import-instr-limit=300"},
       .acts_at_link = true},
      {.name = "align",
       .gcc = {"-falign-functions=32", "-falign-jumps=32", "-falign-loops=32"},
       .llvm = {"-align-all-nofallthru-blocks=5"},
       .acts_at_link = true},
      // Each copy of a branch has its own history in the predictor.
      {.name = "no-merge",
       .gcc = {"-fno-crossjumping", "-fno-tree-tail-merge"},
       .llvm = {"-enable-tail-merge=false", "-simplifycfg-sink-common=false",
                "-simplifycfg-hoist-common=false"},
       .acts_at_link = true},
      {.name = "ext-tsp", .llvm = {"-enable-ext-tsp-block-placement"}, .acts_at_link = true},
      {.name = "hot",
       .gcc = {"--param=hot-bb-count-fraction=1000000", "--param=hot-bb-count-ws-permille=999"},
       .llvm = {"-profile-summary-cutoff-hot=999900", "-pgso=false"}},
      {.name = "icp",
       .llvm = {"-icp-max-prom=8", "-icp-max-annotations=8", "-icp-remaining-percent-threshold=15",
                "-icp-total-percent-threshold=2"}},
      {.name = "branchless",
       .llvm = on_x86_64({"-disable-cgp-select2branch", "-x86-cmov-converter=false"}),
       .acts_at_link = true},
      {.name = "no-unroll", .gcc = {"-fno-unroll-loops"}, .clang = {"-fno-unroll-loops"}},
      {.name = "no-plt", .gcc = {"-fno-plt"}, .clang = {"-fno-plt"}}};
  return tunings;
}

}  // namespace pgokit::toolchain
