#include "run/conformance/isolation.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "run/worker/protocol.hpp"

namespace ksweep {
namespace {

enum class Testimony : uint8_t { stage, complaint, version, info, done };

void testify(int file, Testimony kind, const auto&... items) {
  wire::Writer writer;
  writer(kind, items...);
  if (write(file, writer.bytes().data(), writer.bytes().size()) < 0) _exit(1);
}

[[noreturn]] void become_witness(int file, const BackendSpec& spec, const std::function<void(const Witness&)>& body) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const int nowhere = open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, standard);
  for (const auto& [name, value] : spec.environment) setenv(name.c_str(), value.c_str(), 1);
  const Witness witness(file);
  try {
    body(witness);
  } catch (const std::exception& error) {
    witness.complain(fmt::format("an exception left the plugin: {}", error.what()),
                     "catch it and return a status, as ksweep::plugin::guarded does");
  }
  testify(file, Testimony::done);
  _exit(0);
}

std::string manner_of_death(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("ended the process with status {}", WEXITSTATUS(status));
  return WTERMSIG(status) == SIGALRM ? "did not return" : fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
}

}  // namespace

void Witness::begin(const std::string& doing, const std::string& fix, unsigned seconds) const {
  testify(file_, Testimony::stage, doing, fix);
  alarm(seconds);
}

void Witness::complain(const std::string& what, const std::string& fix) const {
  testify(file_, Testimony::complaint, what, fix);
}

void Witness::tell_version(const std::string& version) const { testify(file_, Testimony::version, version); }
void Witness::tell(const BackendInfo& info) const { testify(file_, Testimony::info, info); }

Inspection in_isolation(const BackendSpec& spec, const std::function<void(const Witness&)>& body) {
  const FileDescriptor file(checked(memfd_create("ksweep-witness", MFD_CLOEXEC), "memfd_create"));
  std::fflush(nullptr);
  const pid_t child = checked(fork(), "fork");
  if (child == 0) become_witness(file.get(), spec, body);
  int status = 0;
  checked(waitpid(child, &status, 0), "waitpid");

  std::string said(lseek(file.get(), 0, SEEK_END), '\0');
  checked(static_cast<int>(pread(file.get(), said.data(), said.size(), 0)), "read");
  Inspection inspection;
  Complaint stage;
  for (wire::Reader reader(said); reader.remaining() > 0;) {
    switch (reader.next<Testimony>()) {
      case Testimony::stage: reader(stage.what, stage.fix); break;
      case Testimony::complaint: {
        Complaint& complaint = inspection.complaints.emplace_back();
        reader(complaint.what, complaint.fix);
        break;
      }
      case Testimony::version: reader(inspection.version); break;
      case Testimony::info: reader(inspection.info); break;
      case Testimony::done: return inspection;
    }
  }
  inspection.complaints.push_back({stage.what + " " + manner_of_death(status), stage.fix});
  return inspection;
}

}  // namespace ksweep
