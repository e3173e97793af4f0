// `pgo-train --shard` and `pgo merge`.
#include <fmt/core.h>

#include "farm/farm.hpp"

namespace pgokit::test {
namespace {

using testing::AllOf;

class Shards : public Farm {
 protected:
  fs::path shards() const { return home_.parent_path() / "shards"; }
  std::string folder_of(int index) const { return shards() / std::to_string(index); }

  Ran train_shard(int index, int count, const Command& more = {}) const {
    Command command = {"train",    "--shard",        fmt::format("{}/{}", index, count),
                       "--output", folder_of(index), "--json"};
    append(command, more);
    return must_pgo(command);
  }

  // Goes on in a copy of the project that has no builds.
  void check_out(const std::string& name) {
    root = home_.parent_path() / name / "checkout";
    fs::create_directories(root.parent_path());
    fs::copy(home_, root, fs::copy_options::recursive);
  }

  // Leaves us in the checkout that merged.
  void expect_same_as_local(int count, const Command& more = {}) {
    check_out("local");
    Command train = {"train"};
    append(train, more);
    must_pgo(train);
    const Json local = stored_counts();
    for (int index = 1; index <= count; ++index) {
      check_out("runner-" + std::string(index, 'x'));
      train_shard(index, count, more);
      fs::remove_all(root);
    }
    check_out("merger");
    const Json merged = must_pgo({"merge", shards(), "--json"}).json();
    EXPECT_TRUE(fs::exists(merged.at("profile").get<std::string>()));
    EXPECT_EQ(stored_counts(), local);
  }

  void expect_fresh_build() const {
    const Json built = result_of({"build"});
    EXPECT_GT(built.at("variants").at(built.at("chosen")).at("freshness").at("share"), 0.999);
  }

  std::string refusal(const std::string& code, Command folders = {}) const {
    if (folders.empty()) folders = {shards()};
    folders.insert(folders.begin(), "merge");
    const Ran ran = expect_error(folders, 3, code);
    EXPECT_FALSE(fs::exists(root / "profiles"));
    return ran.json().at("error").at("message");
  }

 private:
  const fs::path home_ = root;
};

TEST_F(Shards, ClangMergesToTheLocalCountsWithoutBuilding) {
  write_digits();
  expect_same_as_local(2);
  EXPECT_EQ(stored_count("add"), all_digits);
  EXPECT_FALSE(fs::exists(root / ".pgo/build"));
  expect_fresh_build();
}

TEST_F(Shards, GccMergesToTheLocalCounts) {
  write_digits();
  replace_in("pgo.toml", "[build]", "[build]\ncc = 'gcc'");
  replace_in("pgo.toml", "normalize = false", "");
  expect_same_as_local(2);
  expect_fresh_build();
}

TEST_F(Shards, CargoMergesToTheLocalCounts) {
  write("src/Cargo.toml", "[package]\nname = 'tiny'\nversion = '1.0.0'\nedition = '2021'\n");
  write("src/src/main.rs", R"(#[inline(never)] fn work() { std::hint::black_box(1); }
fn main() { for _ in 0..std::env::args().nth(1).unwrap().parse().unwrap() { work(); } })");
  write("pgo.toml", "name = 'tiny'\nsource = 'src'\n[build]\nprogram = 'tiny'\n" + digits_workload);
  write_script("job.sh", R"(exec "$@")");
  expect_same_as_local(2);
  expect_fresh_build();
}

TEST_F(Shards, TheModulesGeneratedConfigMatchesAcrossCheckouts) {
  write("main.c", two_modes);
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(tiny C)
set(DATA "${CMAKE_SOURCE_DIR}/data" CACHE PATH "")
find_package(pgokit REQUIRED)
add_executable(tiny main.c)
pgo_optimize(TARGET tiny)
pgo_add_workload(NAME job COMMAND tiny add {n} MATRIX n=1,10))");
  for (const int index : {1, 2}) {
    check_out("runner-" + std::to_string(index));
    must({"cmake", "-B", "out", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"});
    EXPECT_EQ(train_shard(index, 2, {"--config", "out/pgo.toml"}).json().at("output"),
              folder_of(index));
  }
  must_pgo({"merge", shards(), "--config", "out/pgo.toml"});
  EXPECT_EQ(manifest().at("configurations").size(), 2);
}

TEST_F(Shards, MayOutnumberTheConfigurationsThatOnlySelects) {
  write_digits();
  expect_same_as_local(3, {"--only", "job/n=1", "--only", "job/n=100"});
  EXPECT_EQ(stored_count("add"), 101);
}

TEST_F(Shards, ShareOutTheCasesThatAHarnessLists) {
  write_c_project(R"(#include <stdio.h>
#include <string.h>
static volatile int sink;
__attribute__((noinline)) void work(void) { sink = 1; }
int main(int count, char** words) {
  if (strstr(words[1], "list_tests")) return puts("a\nbb\nccc") < 0;
  for (int calls = strlen(strchr(words[1], '^')) - 2; calls > 0; --calls) work();
})",
                  "[train]\nnormalize = false\n[[workload]]\nname = 'w'\ncommand = ['{program}']\n"
                  "harness = 'google-benchmark'\n");
  expect_same_as_local(2);
  EXPECT_THAT(column(manifest().at("configurations"), "name"),
              ElementsAre("w/case=a", "w/case=bb", "w/case=ccc"));
  EXPECT_EQ(stored_count("work"), 6);
}

TEST_F(Shards, HoldTheRoundsOfAReshapedAndReweighedChoice) {
  write_digits();
  must_pgo({"train"});
  Json stored = manifest();
  Json variant = stored.at("variants").at("pgo");
  variant["candidate"] = {{"steps", {"pgo", "o3"}}, {"weights", {{"job/n=10", 4}}}};
  stored["chosen"] = "pgo+o3+reweighed";
  stored["variants"] = {{stored["chosen"], variant}};
  write("profiles/manifest.json", stored.dump());
  fs::remove_all(root / ".pgo");
  expect_same_as_local(2);
  EXPECT_EQ(manifest().at("chosen"), "pgo+o3+reweighed");
  EXPECT_FALSE(fs::exists(root / ".pgo/build"));
  expect_fresh_build();
}

TEST_F(Shards, ASecondRoundIsTrainedAtTheMerge) {
  write_digits();
  expect_same_as_local(2, {"--variants", "cspgo-lto"});
  EXPECT_EQ(manifest().at("chosen"), "cspgo-lto");
  expect_fresh_build();
}

TEST_F(Shards, AtomicCountersMixWithPlainOnes) {
  write_digits();
  replace_in("src/main.c", "int main(int argc, char** argv) {", R"(#include <pthread.h>
static void* idle(void* nothing) { return nothing; }
int main(int argc, char** argv) {
  pthread_t thread;
  if (atoi(argv[2]) == 10 && !pthread_create(&thread, 0, idle, 0)) pthread_join(thread, 0);)");
  expect_same_as_local(2);
  EXPECT_EQ(manifest().at("profile").at("counting"), "atomic");
}

TEST_F(Shards, ContinuousCountersMustBeInAll) {
  write_digits({}, R"("$1" add "$2"; true)");
  replace_in("src/main.c", "return 0;", "if (sink == 10) abort();\nreturn 0;");
  train_shard(1, 2);
  train_shard(2, 2);
  EXPECT_THAT(refusal("mismatched-shard"),
              testing::ContainsRegex("shard 2/2 .* has continuous counters.*shard 1/2"));
  train_shard(1, 2, {"--counters", "continuous"});
  must_pgo({"merge", shards()});
  EXPECT_EQ(stored_count("add"), all_digits);
  expect_fresh_build();
}

TEST_F(Shards, MissingRepeatedAndDamagedOnesAreNamed) {
  write_digits();
  for (const int index : {1, 2, 3}) train_shard(index, 3);
  EXPECT_EQ(refusal("missing-shard", {folder_of(3), folder_of(1)}), "shard 2/3 is missing");
  EXPECT_THAT(refusal("missing-shard", {shards(), "src"}), HasSubstr("no shard in src"));
  EXPECT_THAT(refusal("repeated-shard", {shards(), folder_of(2)}), HasSubstr("shard 2/3"));

  const fs::path profile = files_below(folder_of(2) + "/pgo-counts").front();
  fs::resize_file(profile, 100);
  EXPECT_THAT(refusal("damaged-shard"), AllOf(HasSubstr("shard 2/3"), HasSubstr("job/n=10 ")));
  fs::remove(profile);
  EXPECT_THAT(refusal("damaged-shard"), HasSubstr("shard 2/3"));
  replace_in(folder_of(2) + "/pgo-shard.json", R"("index": 2)", R"("index": 1)");
  EXPECT_THAT(refusal("damaged-shard"), HasSubstr(folder_of(2)));
  fs::resize_file(folder_of(2) + "/pgo-shard.json", 50);
  EXPECT_THAT(refusal("damaged-shard"), HasSubstr(folder_of(2)));
  train_shard(2, 4);
  EXPECT_THAT(refusal("mismatched-shard"), testing::StartsWith("shard 2/4"));
}

TEST_F(Shards, OneFromOtherFilesOrToolsIsNamed) {
  write_digits("stdin = 'input.txt'\n");
  write("input.txt", "old\n");
  train_shard(1, 2);
  const auto expect_named = [&](const std::string& difference) {
    EXPECT_THAT(refusal("mismatched-shard"), AllOf(HasSubstr("shard 2/2"), HasSubstr(difference)));
  };
  for (const char* file : {"src/main.c", "pgo.toml", "input.txt"}) {
    const std::string text = read(file);
    write(file, text + "\n");
    train_shard(2, 2);
    write(file, text);
    expect_named(file);
  }
  train_shard(2, 2, {"--only", "job/n=1*"});
  expect_named("--only");
  const Command second = {"pgo-train", "--shard", "2/2", "--output", folder_of(2)};
  must(second, {{"CC", "gcc"}});
  expect_named("built with gcc");
  must(second, {{"CFLAGS", "-DOTHER"}});
  expect_named("$CFLAGS");
}

TEST_F(Shards, WhatAWorkloadWritesIsNoInput) {
  write_digits({}, R"("$1" add "$2" > "$3")");
  replace_in("pgo.toml", R"("{n}"])", R"("{n}", "out.txt"])");
  replace_in("pgo.toml", "overlap = true", "");
  train_shard(1, 2);
  train_shard(2, 2);
  train_shard(2, 2);  // from the cache, so it writes nothing
  fs::remove(root / "out.txt");
  must_pgo({"merge", shards()});
  EXPECT_EQ(stored_count("add"), all_digits);
}

TEST_F(Shards, FoldersMayDifferInWhatIsNoData) {
  write_digits({}, R"(cat "$3"/* > /dev/null; exec "$1" add "$2")");
  replace_in("pgo.toml", R"("{n}"])", R"("{n}", "corpus", "build"])");
  write("corpus/caf\xe9 100%", "text");
  write("corpus/.git/index", "");
  write("build/log", "");
  for (const int index : {1, 2}) {
    train_shard(index, 2);
    write("corpus/.git/index", std::to_string(index));
    write("build/log", std::to_string(index));
  }
  must_pgo({"merge", shards()});
  EXPECT_EQ(stored_count("add"), all_digits);
}

TEST_F(Shards, AnyOtherCodeOrDataIsNamed) {
  write_digits({}, R"(cat unnamed "$3"/*.txt > "$3/$2.out"; exec "$1" add "$2")");
  replace_in("pgo.toml", R"("{n}"])", R"("{n}", "corpus"])");
  const std::vector<std::string> files = {"src/generate.py", "src/.cargo/config.toml",
                                          "src/Cargo.toml", "corpus/one.txt", "unnamed"};
  for (const std::string& file : files) write(file, "");
  for (const int index : {1, 2}) train_shard(index, 2);
  for (const std::string& file : files) {
    write(file, "other");
    EXPECT_THAT(refusal("mismatched-shard"), HasSubstr(file));
    write(file, "");
  }
  for (const std::string file : {"src/extra.c", "corpus/two.txt"}) {
    write(file, "");
    EXPECT_THAT(refusal("mismatched-shard"), HasSubstr(file + " (only here)"));
    fs::remove(root / file);
  }

  // What no workload names need not be here, but the shards must agree on it.
  write("unnamed", "other");
  train_shard(2, 2);
  fs::remove(root / "unnamed");
  EXPECT_THAT(refusal("mismatched-shard"), testing::EndsWith("in unnamed"));
  write("unnamed", "other");
  train_shard(1, 2);
  fs::remove(root / "unnamed");
  must_pgo({"merge", shards()});
  EXPECT_EQ(stored_count("add"), all_digits);
}

TEST_F(Shards, OutputReplacesOnlyAShard) {
  write_digits();
  for (const char* taken : {"src", ".", "pgo.toml"})
    expect_error({"train", "--shard", "1/1", "--output", taken}, 2, "output-in-use");
  EXPECT_EQ(read("src/main.c"), two_modes);
  train_shard(1, 1);
  write(folder_of(1) + "/notes.txt", "mine");
  EXPECT_EQ(train_shard(1, 2).json().at("configurations"), 3);
  EXPECT_EQ(read(folder_of(1) + "/notes.txt"), "mine");
  EXPECT_EQ(files_below(folder_of(1) + "/pgo-counts").size(), 3);
  EXPECT_FALSE(fs::exists(root / "profiles"));
}

TEST_F(Shards, BadUsageIsRefused) {
  write_digits();
  for (const char* shard : {"0/2", "3/2", "1", "1/0", "-1/2", "1/2/3", "a/b", "/", "1/1e1"})
    expect_error({"train", std::string("--shard=") + shard, "--output", "out"}, 2, "bad-usage");
  expect_error({"train", "--shard", "1/2"}, 2, "bad-usage");
  expect_error({"train", "--output", "out"}, 2, "bad-usage");
  expect_error({"merge"}, 2, "bad-usage");
}

}  // namespace
}  // namespace pgokit::test
