#include "runner/runner.hpp"

#include <deque>

#include "config/placeholders.hpp"
#include "process/interrupt.hpp"
#include "process/run.hpp"
#include "runner/harness.hpp"
#include "runner/libraries.hpp"
#include "runner/limits.hpp"
#include "runner/server.hpp"
#include "support/collections.hpp"
#include "support/text.hpp"
#include "toolchain/runtime_objects.hpp"

namespace pgokit::runner {
namespace {

// One subject's way through one run.
class SubjectRun {
 public:
  SubjectRun(const Project& project, const Configuration& configuration, const Subject& subject,
             const RunOptions& options, const process::AccessLog* log)
      : project_(project),
        configuration_(configuration),
        workload_(*configuration.workload),
        subject_(subject),
        options_(options),
        log_(log),
        values_(placeholder_values(project, configuration, subject)),
        limits_(limits_of(workload_, subject)) {
    append(limits_, options.limits);
    if (workload_.server) values_.emplace_back("port", std::to_string(free_port()));
    values_.emplace_back("stdout", subject.folder / "stdout");
  }

  SubjectRun(const SubjectRun&) = delete;
  SubjectRun& operator=(const SubjectRun&) = delete;

  // After a failure or an interrupt, which is the error to report whatever the teardown does.
  ~SubjectRun() {
    server_.reset();
    written_.reset();
    try {
      tear_down();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  process::Invocation prepare() {
    const fs::path scratch = subject_.folder / "scratch";
    if (std::error_code absent; !fs::is_empty(scratch, absent)) make_empty_directory(scratch);
    fs::remove_all(report());
    if (options_.verify_libraries && !subject_.libraries.empty())
      loader_log_ = start_loader_log(subject_);
    needs_teardown_ = true;
    run_aside("setup", workload_.setup);
    written_.emplace(project_, subject_, options_.other_files);
    for (const std::string& output : workload_.outputs) written_->remember(path_of(output));
    if (options_.inspect) written_->remember_undeclared();
    if (options_.before_work) options_.before_work();
    if (workload_.server) start_server(*workload_.server);

    invocation_ = measured(subject_.command.empty() ? workload_.command : subject_.command);
    // Not /dev/null, on seeing which some programs skip their work.
    invocation_.output = options_.keep_stdout ? subject_.folder / "stdout" : "/dev/zero";
    invocation_.errors = subject_.folder / "stderr";
    if (!workload_.stdin_file.empty()) invocation_.input = path_of(workload_.stdin_file);
    if (configuration_.harness != Harness::none) {
      HarnessCall call =
          harness_call(configuration_, options_.phase, options_.repetitions, report());
      append(invocation_.command, call.arguments);
      invocation_.env.merge(call.env);
    }
    return invocation_;
  }

  const std::vector<process::SizeLimit>& limits() const { return limits_; }

  void require_room() const { runner::require_room(limits_, subject_.folder, title()); }

  Execution finish(process::Result result) {
    require_room();
    if (server_) {
      // A crashed server explains a failed client, so it is reported first.
      const process::Result served = server_->stop();
      result.cpu += served.cpu;
      result.system += served.system;
      result.peak_bytes = served.peak_bytes;
      require_room();
    }
    if (options_.after_work) options_.after_work();
    if (!result.ended_with(workload_.exit_status)) {
      throw process::failure_of(ErrorCode::workload_failed, title(), invocation_, result);
    }
    if (!loader_log_.empty()) verify_loaded_libraries(subject_, workload_.directory, title());
    const std::vector<Output> declared = declared_outputs();
    if (options_.inspect) options_.inspect(subject_, result, with_all_others(declared));
    written_.reset();
    run_aside("check", workload_.check, invocation_.output);
    tear_down();
    return {invocation_, std::move(result), report()};
  }

 private:
  std::string title() const { return configuration_.name + " (" + subject_.name + ")"; }
  fs::path server_log() const { return subject_.folder / "server.log"; }
  fs::path report() const { return subject_.folder / "report"; }
  fs::path path_of(const std::string& text) const {
    return workload_.directory / config::expand(text, values_);
  }

  process::Invocation invocation_of(const Command& command, const Environment& ours) const {
    process::Invocation invocation{
        .command = config::expand(command, values_), .directory = workload_.directory, .env = ours};
    for (const auto& [name, value] : workload_.env)
      invocation.env[name] = config::expand(value, values_);
    return invocation;
  }

  process::Invocation measured(const Command& command) const {
    Environment ours = subject_.env;
    ours.insert(options_.env.begin(), options_.env.end());
    ours.insert(loader_log_.begin(), loader_log_.end());
    ours["PGOKIT_REPORT"] = report();
    return invocation_of(command, ours);
  }

  process::Invocation aside(const std::string& step, const Command& command) const {
    process::Invocation invocation = invocation_of(command, toolchain::discard_counts());
    invocation.output = subject_.folder / (step + ".log");
    return invocation;
  }

  void run_aside(const std::string& step, const Command& command,
                 const fs::path& input = "/dev/null") {
    if (command.empty()) return;
    process::Invocation invocation = aside(step, command);
    invocation.input = input;
    // What set-up starts in the background lives until this run ends.
    if (!helper_ || !helper_->is_alive()) helper_.emplace(log_);
    const process::Result result = helper_
                                       ->run({.invocations = {invocation},
                                              .timeout = workload_.timeout,
                                              .strays = process::Strays::keep,
                                              .limits = limits_,
                                              .activity = options_.activity})
                                       .front();
    require_room();
    if (!result.ended_with(0)) {
      throw process::failure_of(
          step == "check" ? ErrorCode::check_failed : ErrorCode::workload_failed,
          "the " + step + " of " + title(), invocation, result);
    }
  }

  void tear_down() {
    if (!std::exchange(needs_teardown_, false)) return;
    const process::ClearingUp despite_interrupt;
    run_aside("teardown", workload_.teardown);
  }

  void start_server(const Server& server) {
    process::Invocation invocation = measured(server.command);
    invocation.output = server_log();
    server_.emplace(invocation, "the server of " + title(), limits_,
                    options_.write_log != nullptr ? options_.write_log : log_);
    std::optional<process::Invocation> probe;
    if (!server.ready_command.empty()) probe = aside("ready", server.ready_command);
    try {
      server_->await_ready(probe, server.ready_text, workload_.timeout);
    } catch (const Failure&) {
      require_room();
      throw;
    }
  }

  // One that an earlier run left does not pass for this one's.
  std::vector<Output> declared_outputs() const {
    std::vector<Output> outputs;
    for (const std::string& name : workload_.outputs) {
      const fs::path path = path_of(name);
      const std::vector<fs::path> files = written_->below(path);
      if (files.empty()) {
        throw process::failure_with_log(ErrorCode::output_missing,
                                        title() + " did not write " + path.string(), invocation_,
                                        "Correct the workload's 'outputs'.");
      }
      for (const fs::path& file : files) {
        outputs.push_back({Output::Kind::declared,
                           file == path ? name : (name / file.lexically_relative(path)).string(),
                           file});
      }
    }
    return outputs;
  }

  std::vector<Output> with_all_others(const std::vector<Output>& declared) {
    std::vector<Output> outputs = {{Output::Kind::printed, "stdout", invocation_.output},
                                   {Output::Kind::log, "stderr", invocation_.errors}};
    if (server_) outputs.push_back({Output::Kind::log, "the server's log", server_log()});
    if (options_.write_log != nullptr) written_->discover(options_.write_log->read());
    append(outputs, declared);
    append(outputs, written_->undeclared(declared));
    return outputs;
  }

  const Project& project_;
  const Configuration& configuration_;
  const Workload& workload_;
  const Subject& subject_;
  const RunOptions& options_;
  const process::AccessLog* log_;
  Values values_;
  std::vector<process::SizeLimit> limits_;
  Environment loader_log_;
  process::Invocation invocation_;
  std::optional<process::Supervisor> helper_;
  std::optional<RunningServer> server_;
  std::optional<WrittenFiles> written_;
  bool needs_teardown_ = false;
};

process::Request prepare_all(const Project& project, const Configuration& configuration,
                             const std::vector<const Subject*>& subjects, const RunOptions& options,
                             const process::AccessLog* log, std::deque<SubjectRun>& runs) {
  process::Request request{.timeout = configuration.workload->timeout,
                           .core = options.core,
                           .count_events = options.count_events,
                           .watch_threads = options.watch_threads,
                           .strays = process::Strays::await,
                           .activity = options.activity};
  for (const Subject* subject : subjects) {
    SubjectRun& run = runs.emplace_back(project, configuration, *subject, options, log);
    request.invocations.push_back(blaming(*subject, [&] { return run.prepare(); }));
    append(request.limits, run.limits());
  }
  return request;
}

}  // namespace

bool needs_nothing_between_runs(const Configuration& configuration, const Subject& subject) {
  const Workload& workload = *configuration.workload;
  return !subject.command.empty() && !contains(join(subject.command, " "), "{scratch}") &&
         workload.setup.empty() && workload.teardown.empty() &&
         !fs::exists(subject.folder / "report");
}

std::vector<process::Result> Runner::run_in_turns(const Configuration& configuration,
                                                  const std::vector<const Subject*>& subjects,
                                                  const RunOptions& options,
                                                  std::vector<process::Turn> turns) {
  std::deque<SubjectRun> runs;
  process::Request request = prepare_all(project_, configuration, subjects, options, log_, runs);
  request.turns = std::move(turns);
  std::vector<process::Result> results = supervisor_.run(request);
  // The turns end at the first that fails.
  const size_t last = request.turns[results.size() - 1].invocation;
  blaming(*subjects[last], [&] { runs[last].finish(results.back()); });
  return results;
}

std::vector<Execution> Runner::run(const Configuration& configuration,
                                   const std::vector<const Subject*>& subjects,
                                   const RunOptions& options) {
  std::deque<SubjectRun> runs;
  process::Request request = prepare_all(project_, configuration, subjects, options, log_, runs);
  // Those that share a core each get only their part of it.
  request.timeout *= static_cast<double>(subjects.size());
  std::vector<process::Result> results = options.write_log != nullptr
                                             ? process::Supervisor(options.write_log).run(request)
                                             : supervisor_.run(request);
  // One that writes too much gets them all killed, which is no fault of the others.
  for (size_t index = 0; subjects.size() > 1 && index < runs.size(); ++index)
    blaming(*subjects[index], [&] { runs[index].require_room(); });
  std::vector<Execution> executions;
  executions.reserve(runs.size());
  for (size_t index = 0; index < runs.size(); ++index) {
    executions.push_back(
        blaming(*subjects[index], [&] { return runs[index].finish(std::move(results[index])); }));
  }
  return executions;
}

}  // namespace pgokit::runner
