// The pgo.toml that the module writes, as pgo reads it.
#include "config/project_reader.hpp"
#include "module/consumer.hpp"

namespace pgokit::test {
namespace {

class GeneratedConfig : public Consumer {
 protected:
  Project generated(const Command& options = {}) const {
    must_configure(options);
    return config::load_project(root / "build/pgo.toml");
  }
};

TEST_F(GeneratedConfig, TextStaysText) {
  write_simple_project(R"cmake(pgo_add_workload(NAME "a \"b\"" COMMAND app "" "a;b" "[" "c:\\" "]"
  "two words" [[$x $<CONFIG> @y@ \u003b \P<app>]] "line\n\tbreak" é
  ENV "LIST=a,b;c=d" MATRIX [[m=x\,y,z;"]]))cmake");

  const auto workload = generated().workloads.at(0);

  EXPECT_EQ(workload->name, "a \"b\"");
  EXPECT_EQ(workload->command,
            (Command{"{program}", "", "a;b", "[", "c:\\", "]", "two words",
                     R"($x $<CONFIG> @y@ \u003b \P<app>)", "line\n\tbreak", "é"}));
  EXPECT_EQ(workload->env.at("LIST"), "a,b;c=d");
  EXPECT_EQ(workload->matrix.at(0).values, (Command{"x,y", "z;\""}));
}

TEST_F(GeneratedConfig, KeywordsBecomeKeys) {
  write_simple_project(R"(
pgo_add_workload(NAME serve COMMAND client {port} {input} $<TARGET_FILE:plugin>
  MATRIX model=bpe,unigram size=1,2 EXCLUDE model=bpe size=1 EXCLUDE model=unigram size=2
  TRAIN input=a.txt,b.txt EVAL input=c.txt WEIGHT 2.5 OVERLAP TIMEOUT 90s STDIN in.txt
  SETUP touch x TEARDOWN rm x CHECK cat {stdout} OUTPUTS x y EXIT_STATUS 3 COVER full
  HARNESS none SWEEP size ITEMS 10 SERVER app {port} READY listening WORKING_DIRECTORY ..)
add_executable(client main.c)
add_library(plugin MODULE main.c)
set_target_properties(plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY plugins))");

  const Project project = generated();
  const Workload& workload = *project.workloads.at(0);

  EXPECT_EQ(project.build.targets, (Command{"app", "client", "plugin"}));
  EXPECT_EQ(workload.command,
            (Command{"{build}/client", "{port}", "{input}", "{build}/plugins/plugin.so"}));
  EXPECT_EQ(workload.matrix.at(0).values, (Command{"bpe", "unigram"}));
  EXPECT_EQ(workload.exclude.at(1).at(1).values, Command{"2"});
  EXPECT_EQ(workload.train->at(0).values, (Command{"a.txt", "b.txt"}));
  EXPECT_EQ(workload.eval->at(0).values, Command{"c.txt"});
  EXPECT_EQ(workload.directory, root);
  EXPECT_EQ(workload.weight, 2.5);
  EXPECT_TRUE(workload.overlap);
  EXPECT_EQ(workload.timeout, Seconds(90));
  EXPECT_EQ(workload.stdin_file, "in.txt");
  EXPECT_EQ(workload.setup, (Command{"touch", "x"}));
  EXPECT_EQ(workload.outputs, (Command{"x", "y"}));
  EXPECT_EQ(workload.exit_status, 3);
  EXPECT_EQ(workload.server->command, (Command{"{program}", "{port}"}));
  EXPECT_EQ(workload.server->ready_text, "listening");
}

TEST_F(GeneratedConfig, ProgramIsWhereAReleaseBuildPutsIt) {
  write_simple_project(R"(pgo_add_workload(NAME run COMMAND app)
set_target_properties(app PROPERTIES OUTPUT_NAME tool DEBUG_POSTFIX -debug
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/${CMAKE_BUILD_TYPE}/$<LOWER_CASE:$<CONFIG>>"))");

  EXPECT_EQ(generated({"-DCMAKE_BUILD_TYPE=Debug"}).build.program, "Release/release/tool");
}

TEST_F(GeneratedConfig, AConfigFileGivesEverythingButTheBuild) {
  write_project(
      "add_executable(app main.c)\nadd_executable(helper main.c)\n"
      "pgo_optimize(TARGET app CONFIG tuning/pgo.toml)");
  write("app/tuning/old", "");
  write("app/tuning/pgo.toml", R"(profiles = '../stored'
[build]
cc = "gcc"
targets = [
  "helper",
]
[[workload]]  # a comment
name = "script"
command = ["sh", "-c", """
[ build ] && {program}; echo ] \\; \
  [[ a
"""]
[workload.matrix]
size = [1, 2]
[variant.old]
prebuilt = "old"
[bench]
warmup = 7)");

  const Project project = generated();

  EXPECT_EQ(project.profiles, root / "app/stored");
  EXPECT_THAT(project.build.cc, testing::EndsWith("/clang-22"));
  EXPECT_EQ(project.build.targets, (Command{"app", "helper"}));
  EXPECT_EQ(project.workloads.at(0)->command.at(2), "[ build ] && {program}; echo ] \\; [[ a\n");
  EXPECT_EQ(project.workloads.at(0)->matrix.at(0).name, "size");
  EXPECT_EQ(project.variants.at(0).settings.prebuilt, root / "app/tuning/old");
  EXPECT_EQ(project.workloads.at(0)->directory, root / "app/tuning");
  EXPECT_EQ(project.bench.warmup, 7);
}

TEST_F(GeneratedConfig, WhatStopsTrainingDoesNotStopTheBuild) {
  write_simple_project();
  must_configure();
  EXPECT_THAT(said(build("pgo-train")), HasSubstr("pgokit: there is no workload"));

  write_simple_project(R"(pgo_add_workload(NAME run COMMAND app)
set_target_properties(app PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_SOURCE_DIR}/bin"))");
  must_build();
  EXPECT_THAT(said(build("pgo-train")), HasSubstr("pgokit: the file of app must be"));
}

TEST_F(GeneratedConfig, MistakesInACallAreNamed) {
  const Values mistakes = {
      {"pgo_optimize(app)", "the usage is"},
      {"pgo_optimize(TARGET nothing)", "'nothing' is not a target"},
      {"pgo_optimize(TARGET app CONFIG absent.toml)", "there is no file"},
      {"pgo_optimize(TARGET app PROFILES a)\npgo_optimize(TARGET app PROFILES b)", "one PROFILES"},
      {"pgo_add_workload(NAME run)", "needs NAME and COMMAND"},
      {"pgo_add_workload(NAME a b COMMAND app)", "did not expect 'b'"},
      {"pgo_add_workload(NAME a COMMAND app TRAIN)", "TRAIN of pgo_add_workload has no value"},
      {"pgo_add_workload(NAME a COMMAND app WEIGHT heavy)", "must be a number"},
      {"pgo_add_workload(NAME a COMMAND app MATRIX bpe)", "takes name=value"}};
  for (const auto& [call, message] : mistakes) {
    write_simple_project(call);
    const Ran ran = configure();
    EXPECT_NE(ran.status, 0) << call;
    EXPECT_THAT(said(ran), HasSubstr(message));
  }
}

}  // namespace
}  // namespace pgokit::test
