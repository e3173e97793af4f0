// A real Slurm cluster for one test, and a pgo that runs while the test does things to it.
#pragma once

#include <fcntl.h>

#include <csignal>
#include <functional>
#include <set>
#include <thread>

#include "farm/farm.hpp"
#include "process/spawn.hpp"
#include "process/supervisor.hpp"

namespace pgokit::test {

// Logs each run. The first run of n=100 makes its counts, says where it is, and then waits.
inline const std::string held_job = R"("$1" add "$2"
echo "$2 ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" >> runs
if [ "$2" = 100 ] && [ ! -e held ]; then
  echo "$SLURMD_NODENAME ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" > held
  trap 'exit 0' TERM
  until [ -e released ]; do sleep 0.1; done
fi)";

class Cluster : public Farm {
 protected:
  ~Cluster() override {
    if (pgo_ != 0) finish(SIGKILL);
    if (fs::exists(folder_)) control({"stop", folder_});
  }

  // Not by `run`, whose supervisor would keep an environment without $SLURM_CONF.
  void SetUp() override {
    const process::Invocation check{.command = {PGOKIT_SOURCE "/tools/slurm-cluster", "check"},
                                    .output = folder_.string() + ".log"};
    if (process::Supervisor().run({.invocations = {check}}).front().ended_with(0)) return;
    if (environment_value("CI").empty()) GTEST_SKIP() << read_file(check.output);
    FAIL() << read_file(check.output);
  }

  void start_cluster(const Command& settings = {}) {
    Command arguments = {"start", folder_};
    append(arguments, settings);
    control(arguments);
    ::setenv("SLURM_CONF", (folder_ / "slurm.conf").c_str(), 1);
    if (HasFailure()) throw std::runtime_error("there is no cluster");
    must({"sinfo"});  // which also clears $CC and the like for `start_pgo`
  }
  void kill_daemon(const std::string& name) { control({"kill", folder_, name}); }
  void revive_daemon(const std::string& name) { control({"revive", folder_, name}); }

  void start_pgo(const Command& arguments) {
    process::Invocation invocation{
        .command = {PGOKIT_PREFIX "/bin/pgo", "--executor", "slurm", "--json"}, .directory = root};
    append(invocation.command, arguments);
    const Descriptor input = open_file("/dev/null", O_RDONLY);
    const Descriptor output = open_file(folder_ / "pgo.out", O_WRONLY | O_CREAT | O_TRUNC);
    const Descriptor errors = open_file(folder_ / "pgo.err", O_WRONLY | O_CREAT | O_TRUNC);
    pgo_ = process::Spawner(invocation, {input.get(), output.get(), errors.get()},
                            process::Session::own)
               .start();
  }

  Ran finish(int signal = 0) {
    ::kill(pgo_, signal);
    const int status = process::wait_for(std::exchange(pgo_, 0));
    return {status, read_file(folder_ / "pgo.out"), read_file(folder_ / "pgo.err")};
  }

  Ran on_cluster(const Command& arguments) {
    start_pgo(arguments);
    return finish();
  }

  void await(const std::function<bool()>& condition) const {
    for (const Stopwatch clock; !condition();) {
      if (clock.elapsed() > Seconds(90))
        throw std::runtime_error("waited in vain:\n" + read_file(folder_ / "pgo.err"));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }

  void await_note(const std::string& text) const {
    await([&] { return contains(read_file(folder_ / "pgo.err"), text); });
  }

  struct Held {
    std::string node;
    std::string task;
  };

  Held await_hold() const {
    await([&] { return fs::exists(root / "held") && read("held").ends_with('\n'); });
    const std::string text = read("held");
    const auto words = split(text, " \n");
    return {std::string(words.at(0)), std::string(words.at(1))};
  }

  // Trains on the digits, a task for each, until one of them is held.
  Held train_until_held(const std::string& slurm = {}) {
    write_digits("[slurm]\nbatch = 1\n" + slurm, held_job);
    start_pgo({"train"});
    return await_hold();
  }

  // A field of squeue, for each task that the cluster has ever had.
  std::vector<std::string> of_all_tasks(const std::string& field) const {
    const std::string text = must({"squeue", "-h", "--array", "--states=all", "-o", field}).out;
    return map_to_vector(split(text, "\n"), [](auto line) { return std::string(line); });
  }

  size_t count_arrays() const {
    const auto ids = of_all_tasks("%F");
    return std::set(ids.begin(), ids.end()).size();
  }

  int runs_of(const std::string& number) const {
    return std::stoi(shell("grep -c '^" + number + " ' runs").out);
  }

  void expect_right_counts(const Ran& ran) const {
    ASSERT_EQ(ran.status, 0) << ran;
    EXPECT_EQ(stored_count("add"), all_digits) << ran;
  }

 private:
  // The daemons stay below our supervisor, so they end with the test however it ends.
  void control(Command arguments) {
    arguments.insert(arguments.begin(), PGOKIT_SOURCE "/tools/slurm-cluster");
    const fs::path log = folder_.string() + ".log";
    const process::Request request{.invocations = {{.command = arguments, .output = log}},
                                   .strays = process::Strays::keep};
    EXPECT_TRUE(keeper_.run(request).front().ended_with(0)) << read_file(log);
  }

  const fs::path folder_ = root.parent_path() / "cluster";
  process::Supervisor keeper_;
  pid_t pgo_ = 0;
};

}  // namespace pgokit::test
