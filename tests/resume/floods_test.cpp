// A workload that writes without end is stopped, and one that writes much costs no memory.
#include "resume/resume.hpp"

namespace pgokit::test {
namespace {

using Floods = Resume;

TEST_F(Floods, AreStoppedAndRemovedWhereverTheyComeFrom) {
  // Slow enough to spare the disk, and endless.
  write_script("flood", "while head -c 400000 /dev/zero; do sleep 0.02; done");
  for (const auto& [script, settings] : std::vector<std::pair<std::string, std::string>>{
           {"./flood", ""},
           {"./flood >&2", ""},
           {"./flood > $PGOKIT_COUNTS/raw", ""},
           {"head -c 2000000 /dev/zero", ""},
           {"", "setup = ['./flood']"},
           {"sleep 2", "setup = ['sh', '-c', './flood &']"},
           {"", "server = { command = ['./flood'], ready = 'never' }"},
           {"", "check = ['./flood']"}}) {
    SCOPED_TRACE(script + settings);
    write_jobs("$tiny $1\n" + script, "output_limit_mib = 1\n" + settings);
    EXPECT_THAT(expect_error({"train"}, 3, "too-much-output").err,
                testing::AllOf(HasSubstr("job/name=a"), HasSubstr("output_limit_mib")));
    EXPECT_LT(disk_use_of(root / ".pgo/train").bytes, 1 << 20);
  }
}

TEST_F(Floods, AreStoppedWhileTiming) {
  write_jobs("yes >&2", "output_limit_mib = 1");
  expect_error({"bench", "--variants", "release,lto"}, 3, "too-much-output");
}

TEST_F(Floods, OfPathsAreComparedInLittleMemory) {
  write_jobs("$tiny $1; [ $1 != a ] || yes $tiny | head -c 300000000");
  must_pgo({"build", "--variants", "instrumented"});
  // Too little for the output to be mapped or copied, and enough for a compiler to start.
  must({"sh", "-c", "ulimit -d 250000; pgo-train --jobs 1"});
  EXPECT_EQ(stored_count("work"), 111);
}

TEST_F(Floods, OfRawFilesAreAllCounted) {
  write_jobs(R"sh($tiny $1
[ $1 != a ] || { cd $PGOKIT_COUNTS; raw=$(echo counts-*); tee $(seq -f counts-%g.profraw 900) < $raw
tee $(seq -f counts-%g.profraw 901 1800) < $raw; })sh");
  train();
  EXPECT_EQ(stored_count("work"), 1911);
}

}  // namespace
}  // namespace pgokit::test
