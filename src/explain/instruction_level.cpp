#include "explain/instruction_level.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/Endian.h>

#include <array>
#include <bit>
#include <set>

#include "explain/machine_code.hpp"
#include "explain/portability.hpp"
#include "explain/symbols.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"

namespace pgokit::explain {
namespace {

using Functions = std::set<const FunctionCode*>;
using Edges = std::vector<uint64_t> FunctionCode::*;

// Such as __cpu_model, av_get_cpu_flags and glibc's __x86_get_cpu_feature_leaf.
bool tells_of_processor(std::string_view import) {
  const llvm::StringRef name = import;
  if (name == "_rtld_global_ro" || name.contains("ia32cap")) return true;
  const auto is_about = [&](const char* topic) { return name.contains_insensitive(topic); };
  return is_about("cpu") &&
         std::ranges::none_of(std::array{"sched_", "getcpu", "numa_", "cpuset"}, is_about);
}

// The level that the linker marked, which the loader enforces.
int marked_level(const ElfFile& file) {
  constexpr size_t note_header = 16;
  constexpr size_t property_header = 8;
  const std::string_view note = file.section(".note.gnu.property");
  const auto word = [&](size_t at) { return llvm::support::endian::read32le(&note[at]); };
  for (size_t at = note_header; at + property_header + 4 <= note.size(); at += 8) {
    if (word(at) == llvm::ELF::GNU_PROPERTY_X86_ISA_1_NEEDED)
      return static_cast<int>(std::bit_width(word(at + property_header) & 0xFU));
  }
  return 1;
}

class CallGraph {
 public:
  explicit CallGraph(const ElfFile& file)
      : file_(file), functions_(map_to_vector(file.code, decode_function)) {
    for (const FunctionCode& function : functions_) {
      if (function.has_cpuid) askers_.insert(&function);
    }
    entry_ = at(file.entry);
    main_ = only_function_taken_by(entry_);
    // The start-up code of a static glibc asks, but only on behalf of its own ifuncs.
    if (!is_static()) return;
    for (const FunctionCode* function : reached({entry_}, &FunctionCode::calls))
      askers_.erase(function);
  }

  bool asks_processor() const {
    return !askers_.empty() || (file_.has_ifunc && !is_static()) ||
           std::ranges::any_of(file_.imports, tells_of_processor) ||
           (!is_static() && contains(file_.section(".rodata"), "/proc/cpuinfo"));
  }

  void raise(Requirements& needs, bool is_dispatched) const {
    const auto need = [&](int level, const std::string& reason) {
      if (level <= needs.level) return;
      needs.level = level;
      needs.level_reason = reason;
    };
    need(1, "");
    for (const FunctionCode* function : is_dispatched ? unguarded() : callable()) {
      if (function->level > needs.level) need(function->level, describe(*function));
    }
    if (is_all_avx()) need(3, "AVX throughout");
    // Where the code gives the same level, the mark is the surer reason.
    if (const int marked = marked_level(file_); marked > 1 && marked >= needs.level) {
      needs.level = marked;
      needs.level_reason = marked_by_linker;
    }
    for (const FunctionCode& function : functions_)
      needs.dispatched_level = std::max(needs.dispatched_level, function.level);
  }

 private:
  bool is_static() const { return file_.needed_libraries.empty() && main_ != nullptr; }

  const FunctionCode* at(uint64_t address) const {
    const auto found = std::ranges::lower_bound(functions_, address, {}, &FunctionCode::address);
    return found != functions_.end() && found->address == address ? &*found : nullptr;
  }

  // As the entry point hands main to the C library, and a Rust program's main hands over the real
  // one.
  const FunctionCode* only_function_taken_by(const FunctionCode* function) const {
    if (function == nullptr || function->has_branch) return nullptr;
    std::vector<const FunctionCode*> taken;
    for (const uint64_t address : function->mentions) {
      if (const FunctionCode* each = at(address)) taken.push_back(each);
    }
    // Before glibc 2.34, the entry point takes two more, and main last.
    if (function == entry_ && !taken.empty()) return taken.back();
    return taken.size() == 1 ? taken.front() : nullptr;
  }

  Functions reached(std::vector<const FunctionCode*> pending, Edges edges) const {
    Functions found;
    while (!pending.empty()) {
      const FunctionCode* function = pending.back();
      pending.pop_back();
      if (function == nullptr || !found.insert(function).second) continue;
      for (const uint64_t target : function->*edges) pending.push_back(at(target));
    }
    return found;
  }

  // Leaves out the ifuncs of a static C library, which nothing calls directly.
  Functions callable() const {
    if (file_.has_ifunc)
      return reached({main_, only_function_taken_by(main_)}, &FunctionCode::calls);
    Functions all;
    for (const FunctionCode& function : functions_) all.insert(&function);
    return all;
  }

  // A compiler uses an extension anywhere in a function or nowhere, so a function that surely runs
  // needs all of its instructions. The exception is one that asks before its own inline assembly.
  Functions unguarded() const {
    Functions sure = reached({main_, only_function_taken_by(main_)}, &FunctionCode::sure_calls);
    std::erase_if(sure, [&](const FunctionCode* function) {
      return function->level == 1 || may_know_answer(*function, 2) ||
             (function->has_avx && function->has_sse);
    });
    return sure;
  }

  bool may_know_answer(const FunctionCode& function, int calls_away) const {
    constexpr uint64_t size_of_an_answer = 32;
    for (const FunctionCode* asker : askers_) {
      if (asker == &function) return true;
      for (const uint64_t stored : asker->mentions) {
        const auto is_near = [&](uint64_t read) {
          return stored > functions_.back().address && read - stored < size_of_an_answer;
        };
        if (std::ranges::any_of(function.mentions, is_near)) return true;
      }
    }
    return calls_away > 0 && std::ranges::any_of(function.calls, [&](uint64_t target) {
             const FunctionCode* callee = at(target);
             return callee != nullptr && may_know_answer(*callee, calls_away - 1);
           });
  }

  // Dispatched code has a fallback, and the rest of the program, in SSE.
  bool is_all_avx() const {
    constexpr int fewest_functions = 20;
    const auto avx = std::ranges::count_if(functions_, &FunctionCode::has_avx);
    const auto sse = std::ranges::count_if(functions_, &FunctionCode::has_sse);
    return avx >= fewest_functions * (sse + 1);
  }

  std::string describe(const FunctionCode& function) const {
    const auto name = file_.function_names.find(function.address);
    if (name == file_.function_names.end())
      return fmt::format("{} in the function at {:#x}", function.instruction, function.address);
    return fmt::format("{} in {}", function.instruction, brief_name(function_of(name->second)));
  }

  const ElfFile& file_;
  std::vector<FunctionCode> functions_;  // by address
  Functions askers_;
  const FunctionCode* entry_ = nullptr;
  const FunctionCode* main_ = nullptr;
};

}  // namespace

Requirements instruction_level(const std::deque<ElfFile>& files) {
  std::deque<CallGraph> graphs;
  for (const ElfFile& file : files) {
    if (file.is_x86_64 && !file.code.empty()) graphs.emplace_back(file);
  }
  const bool is_dispatched = std::ranges::any_of(graphs, &CallGraph::asks_processor);
  Requirements needs;
  for (const CallGraph& graph : graphs) graph.raise(needs, is_dispatched);
  if (needs.dispatched_level <= needs.level) needs.dispatched_level = 0;
  return needs;
}

}  // namespace pgokit::explain
