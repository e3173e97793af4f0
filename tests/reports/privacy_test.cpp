// What a published report leaves out.
#include "report/privacy.hpp"

#include <pwd.h>
#include <unistd.h>

#include <random>

#include "model/json.hpp"
#include "reports/stored_runs.hpp"
#include "store/private_words.hpp"

namespace pgokit::test {
namespace {

class Privacy : public StoredRuns {
 protected:
  void expect_hidden(const std::vector<std::string>& secrets) const {
    Values texts = map_to_vector(published_formats, [&](const std::string& format) {
      return std::pair(format, report(format));
    });
    for (const std::string format : {"terminal", "json", "csv", "html"})
      texts.emplace_back("history " + format, must_pgo({"history", "--format", format}).out);
    for (const auto& [format, text] : texts) {
      for (const std::string& secret : secrets)
        EXPECT_FALSE(contains(text, secret)) << secret << " in " << format;
    }
  }
};

std::string redacted(const std::string& text) {
  Json json = text;
  report::Redactor({{"/home/ann/work", "."},
                    {"/home/ann", "~"},
                    {"ann", "<user>"},
                    {"hunter2", "$PASS"},
                    {"release", "<host>"}})
      .redact(json);
  return json;
}

TEST(Redactor, MasksWhatIsPrivate) {
  for (const auto& [text, expected] :
       Values{{"/home/ann/work/a /home/ann/workshop /home/ann.", "./a ~/workshop ~."},
              {"-I/home/bob/x,/home/anna:/Users/cy '/root/d'",
               "-I~user/x,~user_2:~user_3 '~user_4/d'"},
              {"by ann: /scratch/ann/ann_data, -p=hunter2",
               "by <user>: /scratch/<user>/<user>_data, -p=$PASS"},
              {"env A=x b='y z' ./p; env -i A=w ./p", "env A=$A b=$b ./p; env -i A=$A_2 ./p"},
              {"env N=4 key=abc ./p; N=4 CC=gcc pin=def ./p",
               "env N=4 key=$key ./p; N=4 CC=gcc pin=$pin ./p"},
              {"sudo key=abc ./p", "sudo key=$key ./p"},
              {"time -p key=abc ./p; if pin=def ./p", "time -p key=$key ./p; if pin=$pin ./p"},
              {"env 'A=x y' ./p", "env 'A=$A' ./p"},
              {"nice xargs docker run -e key=abc", "nice xargs docker run -e key=$key"},
              {"sh -c 'a; export KEY=abc; low=\"d e\" ./p'",
               "sh -c 'a; export KEY=$KEY; low=$low ./p'"},
              {"Try: cd a && KEY='it'\\''s' ./p", "Try: cd a && KEY=$KEY ./p"},
              {R"(adds -DKEY=\"abc\", -Dapi-key:STRING=d.)",
               "adds -DKEY=$KEY, -Dapi-key:STRING=$api_key."},
              {"PIN=4711 HASH=$2b$10$x HOST=10.1.2.3", "PIN=$PIN HASH=$HASH HOST=$HOST"}})
    EXPECT_EQ(redacted(text), expected);
}

TEST(Redactor, LeavesTheRest) {
  for (const char* text :
       {"annual planner", "data/home/page job/root ./home/page ./root /opt/root {build}/root",
        "release", "sort --sort=version", "-DX=1 -DY=Off -DZ=4096 -DBLOCK=64k",
        "job/A=b,C=d is slower", "-DDATA=\"{source}/data\"", "CMAKE_BUILD_TYPE=Release, CFLAGS=-O3",
        "sh -c 'N=4 ./p'", "env THREADS=4 FAST=ON N={n} CC=clang-22 ./p", "A=", "=", "/home/",
        "\\"})
    EXPECT_EQ(redacted(text), text);
}

TEST(Redactor, HidesAnyValueOfAFlagOrOptionWhateverItHolds) {
  std::mt19937 random(1);
  const std::string letters = "ab1 -=,'\"\\$(){}[];/";
  for (int round = 0; round < 500; ++round) {
    std::string value(random() % 8, ' ');
    for (char& letter : value) letter = letters[random() % letters.size()];
    value += "secret";
    pgokit::Run run{
        .variants = {{.name = "a",
                      .facts = {.compile_flags = {"-DKEY=x" + value + " (some files)"},
                                .link_flags = {"-Wl,--defsym=" + value + "!"},
                                .options = {{"key", "-" + value}, {"args", "-DK=x" + value}}}}}};
    report::Redactor({}, run).redact(run);
    EXPECT_THAT(Json(run).dump(), Not(HasSubstr("secret"))) << value;
  }
}

TEST_F(Privacy, ShowsSettingsThatAreHarmlessAndThatOthersDiffer) {
  auto built = matrix_run();
  built.variants[0].facts = {.compiler = "cc", .compile_flags = {"-DKEY=one key"}};
  built.variants[2].facts = {.compiler = "cc",
                             .compile_flags = {"-DKEY=another key", "-march=native", "-DN=8"},
                             .options = {{"CMAKE_C_FLAGS", "-O3 -DFAST=1"}, {"OWNER", "zelda"}}};
  save(built);
  expect_hidden({"one key", "another", "zelda"});
  const Json facts = report_json()["builds"]["pgo"];
  EXPECT_EQ(facts["compile_flags"], Json::array({"-DKEY=$KEY_2", "-march=native", "-DN=8"}));
  EXPECT_EQ(facts["options"], Json({{"CMAKE_C_FLAGS", "-O3 -DFAST=1"}, {"OWNER", "$OWNER"}}));
}

TEST_F(Privacy, HoldsForWhatIsCommitted) {
  write("app/main.c", "int part(int);\nint main(int count, char** words) { return part(count); }");
  write("customer/part.c",
        "static int half(int n) { return n / 9; }\nint part(int n) { return half(n); }");
  write("app/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.19)\nproject(app C)\nadd_executable(app main.c "
        "../customer/part.c)");
  for (const std::string compiler : {"gcc-12", "clang-22"}) {
    write("app/pgo.toml", fmt::format(R"(build.cc = '{1}'
build.program = 'app'
build.args = ['-DKEY=hunter 2', '-DFAST=ON', '-D', 'DIR={0}/customer']
[[workload]]
name = 'job'
command = ['{{program}}', '{{file}}']
matrix.file = ['{0}/app/main.c', '{0}/customer/part.c', '/srv/customer/part.c']
)",
                                      root.string(), compiler));
    must_pgo({"train", "--config", "app/pgo.toml"});
    const std::string all = shell("cd app; find profiles; find profiles -type f | xargs cat").out;
    for (const std::string& secret : Command{root.parent_path().filename(), "customer", "hunter"})
      EXPECT_FALSE(contains(all, secret)) << secret << " with " << compiler;
    EXPECT_TRUE(contains(all, "-DFAST=ON") && contains(all, "job/file=./main.c #"));
    EXPECT_EQ(must_pgo({"check", "--config", "app/pgo.toml", "--json"}).json()["share"], 1);

    // The names that were changed are still known.
    const auto only = [&](const std::string& pattern) {
      return pgo(
          {"train", "--config", "app/pgo.toml", "--json", "--only", "*main.c", "--only", pattern});
    };
    const Ran part = only("*srv*");
    EXPECT_EQ(part.error_code(), "partial-profile");
    EXPECT_THAT(part.err,
                testing::ContainsRegex("leaves out job/file=.../part.c #[0-9a-f]+, which"));
  }
}

TEST_F(Privacy, HoldsForAReportThatIsMadeElsewhere) {
  write_script("people/quentin/tool", "true");
  const std::string tool = root / "people/quentin/tool";
  const Environment env = {
      {"HOME", root / "people/quentin"}, {"USER", "quentin"},  {"HOSTNAME", "lathe.example.org"},
      {"TOKEN", "it's s3cr3t"},          {"CARD_PIN", "x471"}, {"UNUSED_PIN", "ench"},
      {"UNUSED", "never-mentioned"}};
  for (int round = 0; round < 2; ++round) {
    must({"pgo", "bench", tool + " {x}", "env KEY=k3y " + tool + " --on lathe x471 \"it's s3cr3t\"",
          "--matrix", "x=quentin,/home/zelda/in", "--budget", "1us"},
         env);
  }
  expect_hidden({root, "quentin", "lathe", "s3cr3t", "k3y", "x471", "zelda"});
  const std::string comparison = must_pgo({"history", "1", "2", "--format", "csv"}).out;
  for (const char* secret : {"quentin", "s3cr3t", "k3y"})
    EXPECT_THAT(comparison, Not(HasSubstr(secret)));
  EXPECT_FALSE(contains(read(database), "UNUSED"));
  EXPECT_THAT(must_pgo({"report", "--format", "markdown", "--keep-private"}).out, HasSubstr(tool));
}

TEST_F(Privacy, HoldsForCommandsInOptionsNamesAndSentences) {
  for (int round = 0; round < 2; ++round) {
    must_pgo({"bench", "--shell=sh", "--setup=TOKEN=abc123 true", "--teardown=env pin=def456 true",
              "true", "true two", "http_proxy=u:s3cr3t true", "--budget", "1us"});
  }
  auto judged = matrix_run();
  judged.kind = RunKind::commands;
  rename_variant(judged, 0, "http_proxy=u:s3cr3t curl");
  expect_hidden({"abc123", "def456", "s3cr3t"});
  EXPECT_THAT(report("markdown"), HasSubstr("'--setup=TOKEN=$TOKEN true'"));
  EXPECT_THAT(must_pgo({"history", "1", "2", "--format", "json"}).out, Not(HasSubstr("s3cr3t")));
  save(judged);
  const Json history = must_pgo({"history", "--format", "json"}).json();
  EXPECT_THAT(history["runs"][0]["reason"].get<std::string>(),
              HasSubstr("faster than http_proxy=$http_proxy curl"));
  const Ran failed =
      pgo({"bench", "--shell=sh", "--setup=false", "--format=json", "key=s3cr3t true"});
  EXPECT_EQ(failed.error_code(), "workload-failed");
  EXPECT_THAT(failed.out, Not(HasSubstr("s3cr3t")));
}

TEST_F(Privacy, NeverChangesTheVerdict) {
  auto held = matrix_run();
  held.variants[0].facts = {.code_bytes = 1, .needs = {.level = 1, .dispatched_level = 3}};
  held.variants[2].facts = {.compile_flags = {"-march=x86-64-v3"},
                            .code_bytes = 1,
                            .needs = {3, "every file has -march=x86-64-v3"}};
  save(held);
  const Json json = Json::parse(report("json", {{"ARCH", "-march=x86-64-v3"}}));
  EXPECT_EQ(json["verdict"], "hold");
  EXPECT_THAT(json["reason"].get<std::string>(), HasSubstr("every file has $ARCH"));
  EXPECT_EQ(json["findings"][0]["code"], "less-portable");
}

TEST_F(Privacy, LeavesVersionsButNotAddressesOrLongNumbers) {
  auto built = matrix_run();
  built.compiler = "gcc 12.2.0";
  built.command = "pgo bench 'ping 10.11.12.13 123456789012'";
  save(built);
  const std::string notes = report(
      "markdown", {{"GCC_VERSION", "12.2.0"}, {"DB", "10.11.12.13"}, {"ACCOUNT", "123456789012"}});
  EXPECT_THAT(notes, HasSubstr("gcc 12.2.0"));
  EXPECT_THAT(notes, HasSubstr("'ping $DB $ACCOUNT'"));
}

TEST_F(Privacy, HoldsWhereverTheTextIs) {
  std::array<char, 256> host{};
  ::gethostname(host.data(), host.size() - 1);
  const std::string user = ::getpwuid(::getuid())->pw_name;
  const std::string text =
      fmt::format("/home/zelda/x [{}@{}] from-the-workload", user, host.data());
  auto leaky = matrix_run();
  leaky.private_words = store::private_words_of(
      {.workloads = {std::make_shared<Workload>(Workload{.env = {{"KEY", "from-the-workload"}}})}});
  leaky.project = leaky.compiler = leaky.profile = leaky.variants[0].program =
      leaky.variants[0].facts.compiler = text;
  leaky.command = shell_line({"pgo", "run", text, "sudo PIN=from-the-workload x"});
  leaky.findings = {{FindingCode::drift, text}};
  leaky.attempts = {{text, text}};
  rename_variant(leaky, 2, "variant " + text);
  leaky.project += " project";
  Measurement& first = leaky.measurements.front();
  first.configuration = first.cell[0].second = first.why_not_shared = text;
  first.coverage = Coverage{0.5, {{text, 0.5}}};
  for (Sample& sample : first.series[0].samples) sample.metrics = {{text, 1, text}};
  auto crossval = crossval_run();
  crossval.project = leaky.project;
  crossval.private_words = leaky.private_words;
  crossval.groups[0].name = text;
  for (const auto& each : {leaky, crossval, leaky}) save(each);
  expect_hidden({"zelda", user + "@", std::string("@") + host.data(), "from-the-workload"});
}

TEST_F(Privacy, HoldsForFlagsThatABuildTookFromTheEnvironment) {
  write_c_project(
      "int main(void) {}",
      "[variant.other]\nflags = ['-O1']\n[[workload]]\nname = 'w'\ncommand = ['{program}']");
  write("pgo.toml", replace_all(read("pgo.toml"), R"(["cc", "-O2", "main.c", "-o", "tiny"])",
                                "['sh', '-c', 'cc $EXTRA main.c -o tiny']"));
  const Ran ran = must({"pgo", "bench", "--budget", "1us", "--json"},
                       {{"EXTRA", "-O2 -DKEY=s3cr3t -I/srv/customer/include"}});
  ASSERT_THAT(ran.out, HasSubstr("s3cr3t"));
  expect_hidden({"s3cr3t", "customer", root});
}

TEST_F(Privacy, KeepsApartWhatDiffered) {
  auto twins = matrix_run();
  twins.kind = RunKind::commands;
  rename_variant(twins, 0, root / "tool");
  rename_variant(twins, 2, "./tool");
  save(twins);
  const Json json = report_json();
  EXPECT_EQ(json["baseline"], "./tool");
  EXPECT_EQ(json["chosen"], "./tool (2)");
  EXPECT_NEAR(json["overall"][1]["speedup"].get<double>(), 1.25, 1e-9);
}

TEST_F(Privacy, LeavesAProjectsOwnNamesAndOurWords) {
  auto named = matrix_run();
  named.project = "tokenizer";
  save(named);
  const Environment ci = {{"CI_PROJECT_NAME", "tokenizer"},
                          {"EVENT", "release"},
                          {"JOB", "faster"},
                          {"USER", "ship"},
                          {"KIND", "project"},
                          {"SHA", named.commit}};
  for (const char* format : {"json", "markdown"}) EXPECT_EQ(report(format, ci), report(format));
}

TEST_F(Privacy, ScriptsStillGetAbsolutePaths) {
  auto built = matrix_run();
  built.variants[2].program = root / ".pgo/build/pgo/tiny";
  save(built);
  const Json for_scripts = must_pgo({"report", "--json"}).json();
  EXPECT_EQ(for_scripts["variants"]["pgo"]["program"], built.variants[2].program);
  EXPECT_FALSE(for_scripts.contains("private_words"));
  EXPECT_EQ(report_json()["variants"]["pgo"]["program"], "./.pgo/build/pgo/tiny");
}

TEST_F(Privacy, CoversAFailureInPlaceOfAReport) {
  const Ran ran = pgo({"bench", "env KEY=k3y false /home/zelda", "--format", "json"});
  EXPECT_EQ(ran.error_code(), "workload-failed");
  for (const char* secret : {"k3y", "zelda"}) {
    EXPECT_THAT(ran.out, Not(HasSubstr(secret)));
    EXPECT_THAT(ran.err, HasSubstr(secret));
  }
}

}  // namespace
}  // namespace pgokit::test
