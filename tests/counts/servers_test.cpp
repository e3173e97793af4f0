// Servers on the loopback address: start, wait until ready, drive, stop.
#include "counts/counts.hpp"

namespace pgokit::test {
namespace {

// `tiny call PORT N` makes N requests. `tiny WAY PORT` calls work() once for each request.
const std::string network = R"(#include <netinet/in.h>
static volatile sig_atomic_t stopping;
static int listener;
void stop(int number) { stopping = 1; shutdown(listener, SHUT_RDWR); })";

const std::string server_or_client = R"(
  struct sockaddr_in address = {AF_INET, htons(atoi(argv[2])), {htonl(INADDR_LOOPBACK)}};
  const char* way = argv[1];
  char letter = 'r';
  if (!strcmp(way, "call") || !strcmp(way, "ping")) {
    for (int left = atoi(argv[3]); left > 0; --left) {
      int line = socket(AF_INET, SOCK_STREAM, 0);
      if (connect(line, (void*)&address, sizeof address) != 0) return 1;
      if (write(line, way, 1) != 1 || read(line, &letter, 1) != 0) return 1;
      close(line);
    }
    if (!strcmp(way, "ping")) work();
    return 0;
  }
  listener = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
  if (bind(listener, (void*)&address, sizeof address) != 0 || listen(listener, 8) != 0) return 1;
  if (!strcmp(way, "graceful")) signal(SIGTERM, stop);
  if (!strcmp(way, "daemon") && daemon(1, 1) != 0) return 1;
  puts("listening");
  fflush(stdout);
  while (!stopping) {
    int line = accept(listener, NULL, NULL);
    if (line < 0) continue;
    if (read(line, &letter, 1) == 1 && letter == 'c') {
      if (!strcmp(way, "crashing")) { fputs("out of cheese\n", stderr); return 9; }
      pid_t child = strcmp(way, "forking") ? -1 : fork();
      if (child <= 0) work();
      if (child == 0) _exit(0);
      if (child > 0) await(child);
    }
    close(line);
  }
  REPEAT(1000, work);)";

std::string served(const std::string& way, const std::string& ready = "'listening'") {
  return "command = ['{program}', 'call', '{port}', '20']\n"
         "server = { command = ['{program}', '" +
         way + "', '{port}'], ready = " + ready + " }\n";
}

TEST_P(Counts, ServerThatDiesOfSigterm) {
  write_main(server_or_client, network);
  write_project(served("plain"));
  train();
  EXPECT_EQ(stored_count("work"), 20);
  EXPECT_EQ(counting(), "plain");
}

TEST_P(Counts, ServerThatShutsDownGracefully) {
  write_main(server_or_client, network);
  write_project(served("graceful"));
  train();
  EXPECT_EQ(stored_count("work"), 1020);
}

TEST_P(Counts, ServerThatForksForEachRequest) {
  write_main(server_or_client, network);
  write_project(served("forking"));
  train();
  EXPECT_EQ(stored_count("work"), 20);
}

TEST_P(Counts, ServerThatBecomesADaemon) {
  write_main(server_or_client, network);
  write_project(served("daemon"));
  if (refuses_for_lost_counts()) return;  // the parent ends inside the C library
  train();
  EXPECT_EQ(stored_count("work"), 20);
}

TEST_P(Counts, ReadyCommandContributesNothing) {
  write_main(server_or_client, network);
  write_project(served("plain", "['{program}', 'ping', '{port}', '1']"));
  train();
  EXPECT_EQ(stored_count("work"), 20);
}

TEST_P(Counts, ServerIsStartedForEachConfigurationAndTimedRun) {
  write_main(server_or_client, network);
  write_project(served("{way}") + "matrix = { way = ['plain', 'graceful'] }");
  const Ran ran =
      must_pgo({"run", "--json", "--variants", "release,instrumented,pgo", "--budget", "1ms"});
  EXPECT_EQ(stored_count("work"), 1040);
  EXPECT_EQ(ran.json().at("comparisons").size(), 4);
}

TEST_P(Counts, ServerThatFailsIsBlamedBeforeItsClient) {
  write_main(server_or_client, network);
  write_project(served("crashing"));
  const Ran ran = expect_refusal("workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("the server of job"));
  EXPECT_THAT(ran.err, HasSubstr("out of cheese"));
}

TEST_P(Counts, ServerThatEndsBeforeItIsReady) {
  write_main(R"(puts("no licence file"); return 1;)");
  write_project(served("plain"));
  const Ran ran = expect_refusal("workload-failed");
  EXPECT_THAT(ran.err, HasSubstr("before it was ready"));
  EXPECT_THAT(ran.err, HasSubstr("no licence file"));
}

TEST_P(Counts, ServerThatIsNeverReady) {
  write_main("pause();");
  write_project(served("plain") + "timeout = '200ms'");
  EXPECT_THAT(expect_refusal("workload-failed").err, HasSubstr("was not ready"));
}

}  // namespace
}  // namespace pgokit::test
