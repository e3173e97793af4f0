// Does a compile without repeating work that this or another variant has done.
//
// The options and the folder lead to the files that the last such compile read. Those files'
// contents then lead to the object, if it was made with these flags and this profile, and with
// Clang to the unoptimised bitcode, from which any variant's object can be made. A result that
// names its area is kept for that area alone. Whenever the second stage has anything to say, the
// source is compiled directly after all, so that diagnostics are the compiler's own.
#pragma once

#include "builder/compile_options.hpp"
#include "builder/compiler_run.hpp"
#include "builder/wrapper_plan.hpp"

namespace pgokit::builder {

struct CachedResult {
  CompilerResult compiler;  // as a direct compile's would be
  Reuse reuse = Reuse::none;
};

// `slot` is held on entry, and is given up while another process makes the bitcode.
CachedResult compile_with_cache(const fs::path& area, const WrapperPlan& plan,
                                const Command& compiler, const SingleCompile& compile,
                                Descriptor& slot);

}  // namespace pgokit::builder
