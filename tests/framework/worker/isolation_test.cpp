#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <future>

#include "cli/backend_list.hpp"
#include "framework/worker/unruly.hpp"
#include "supervisor/worker.hpp"
#include "support/sanitizer.hpp"
#include "tools/reproduce/backend_program.hpp"
#include "worker/operands_in_use.hpp"

namespace ksweep::test {
namespace {

Result within_a_minute(const Folder& folder, const std::string& arguments) {
  Result result = folder.shell("rm -f r.jsonl; timeout -s KILL 60 ksweep " + arguments + " --out r.jsonl");
  result.records = read_records(folder / "r.jsonl");
  return result;
}

}  // namespace

TEST_CASE("what a library does to its process costs at most its own case") {
  const std::vector<std::pair<std::string, std::string>> deeds{
      {"log", "pass"},         {"scribble", "pass"}, {"close-low", "pass"}, {"close-all", "pass"},
      {"fork", "pass"},        {"daemon", "pass"},   {"interrupt", "pass"}, {"read", "pass"},
      {"end-thread", "crash"}, {"stop", "timeout"},  {"spew", "timeout"},   {"never-close", "pass"}};
  const Folder folder;
  for (const auto& [deed, status] : deeds) {
    const std::string name = deed;
    CAPTURE(name);
    Counts expected{{"pass", 5}};
    ++expected[status];
    const auto run =
        within_a_minute(folder, six_cases() + (status == "timeout" ? " --timeout 0.2" : "") + unruly(deed));
    CHECK(run.totals() == expected);
    CHECK(run.of_type("case").at(2)["status"] == status);
  }
}

TEST_CASE("a worker has a deadline outside the library's calls too") {
  const auto run = within_a_minute(Folder(), six_cases() + " --timeout 1" + unruly("trap"));
  CHECK(run.totals() == Counts{{"pass", 5}, {"timeout", 1}});
  CHECK_CONTAINS(run.out, "stuck for 5 s outside the call");
}

TEST_CASE("a process that was reaped is not killed again") {
  Process process({});
  CHECK(process.reap() == "SIGKILL");
  CHECK(process.reap() == "SIGKILL");
}

TEST_CASE("a plugin that is asked for a stand-alone program has a deadline") {
  Backend backend(parse_backend_specs({build_path("tests/unruly.so")}, "")[0]);
  const Case subject{backend.offering().names().find("ddot")[0]};
  const auto outcome = ask_for_program(*backend.start_process(), backend.offering(), subject, 0.1).outcome;
  CHECK(outcome.status == Status::timeout);
  CHECK_CONTAINS(outcome.backtrace, "unruly.so");
}

TEST_CASE("a worker that hangs is stopped while the host waits for others") {
  Backend backend(parse_backend_specs({build_path("tests/unruly.so")}, "")[0]);
  const auto process = backend.start_process();
  wire::Writer request;
  request(std::string(program_request), 0.1);
  write_case({backend.offering().names().find("ddot")[0]}, nullptr, backend.offering(), request);
  process->send(request.bytes());
  const auto has_listed_frames = [&] { return process->shared().frames[0] != '\0'; };
  for (int waits = 0; waits < 2000 && !has_listed_frames(); ++waits) {
    usleep(10'000);
    Process::wait_for_any({});
  }
  CHECK(has_listed_frames());
  CHECK(process->look() == Process::State::overdue);
}

TEST_CASE("SIGTERM ends a host that is stuck in writing") {
  const auto run = Folder().shell(fmt::format(R"sh(
    mkfifo full; exec 3<>full; dd if=/dev/zero of=full bs=4096 oflag=nonblock
    ksweep {} --out r.jsonl >full & host=$!
    until test -s r.jsonl; do sleep 0.05; done
    kill $host; wait $host; echo "status $?")sh",
                                              six_cases() + unruly("nothing")));
  CHECK_CONTAINS(run.out, "status 143");
}

TEST_CASE("SIGTERM ends a recording whose program ignores it") {
  const auto run = Folder().shell(R"sh(
    ksweep record --out calls.txt -- sh -c 'trap "" TERM; echo $$ >program; exec sleep 60' & host=$!
    until test -s program; do sleep 0.05; done
    kill $host; wait $host; kill -KILL $(cat program) && echo outlived)sh");
  CHECK_CONTAINS(run.out, "outlived");
}

TEST_CASE("a limit on the size of files fails only a file that exceeds it, and says so") {
  const Folder folder;
  CHECK_CONTAINS(folder.shell("(ulimit -f 0; ksweep " + six_cases() + unruly("scribble") + ") | cat").out,
                 "OK: 6 pass");
  folder.shell("ulimit -f 10000; ksweep record --out calls.txt -- ksweep run --function ddot --N 77");
  CHECK_CONTAINS(read_file(folder / "calls.txt"), "--N 77");
  CHECK(folder.shell("ulimit -f 10000; ksweep check-plugin" + unruly("nothing")).status == 0);
  for (const char* command :
       {"run --function ddot --N 1:500 --out r.jsonl", "cases --function ddot --N 1:5000 >list"}) {
    const auto full = folder.shell(std::string("ulimit -f 8; ksweep ") + command);
    CHECK(full.status == 2);
    CHECK_CONTAINS(full.err, "cannot write");
  }
}

TEST_CASE("no state that a library leaves in the floating-point unit reaches the checks") {
  const Folder folder;
  for (const std::string deed : {"mmx", "x87-stack", "x87-trap"}) {
    CAPTURE(deed);
    CHECK(folder.results(six_cases() + " --data real,extreme" + unruly(deed)).totals() == Counts{{"pass", 12}});
  }
}

TEST_CASE("a huge case that is refused gives its memory back") {
  if (!has_plain_heap()) return;
  const auto run = Folder().results("run --function ddot --N 17000000,2 --jobs 1 --no-shrink" + unruly("refuse-huge"));
  CHECK(run.totals() == Counts{{"fail", 1}, {"pass", 1}});
}

TEST_CASE("an outcome from a worker whose memory was overwritten is not trusted") {
  CHECK(is_possible({.map = WrongMap{3, 4}}, {}));
  CHECK_FALSE(is_possible({.map = WrongMap{-3, 4}}, {}));
  CHECK_FALSE(is_possible({.map = WrongMap{3, -4}}, {}));
  CHECK_FALSE(is_possible({.metrics = {1}}, {}));
}

TEST_CASE("operands are not changed while a signal handler looks at them") {
  const std::vector<Operand> operands(1);
  OperandsInUse in_use;
  in_use.publish(operands);
  std::future<void> withdrawal;
  in_use.for_each([&](const Operand& /*operand*/) {
    withdrawal = std::async(std::launch::async, [&] { in_use.withdraw(); });
    CHECK(withdrawal.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  });
  withdrawal.get();
  in_use.for_each([](const Operand& /*operand*/) { FAIL("a withdrawn operand was seen"); });
}

TEST_CASE("words and lists that are no longer used take no memory") {
  const auto resident_pages = [] {
    int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages;
  };
  const int64_t before = resident_pages();
  for (int64_t i = 0; i < 50'000; ++i) {
    const Word word(fmt::format("{:1000}", i));
    const IntegerList list(std::vector<int64_t>(100, i));
  }
  if (has_plain_heap()) CHECK((resident_pages() - before) * sysconf(_SC_PAGESIZE) < 20'000'000);
  CHECK((Word("a late word") == Word("a late word")));
  CHECK((Word("a late word") != Word("another")));
  CHECK((IntegerList({1, 2, 3}) == IntegerList({1, 2, 3})));
}

}  // namespace ksweep::test
