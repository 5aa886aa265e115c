#include "tools/reproduce/backend_program.hpp"

namespace ksweep {

Reproduction ask_for_program(Process& process, const OfferedFunctions& offering, const Case& subject, double seconds) {
  wire::Writer request;
  request(std::string(program_request), seconds);
  write_case(subject, nullptr, offering, request);
  process.send(request.bytes());
  const auto state = process.await();
  if (state != Process::State::answered) return {process.end(state)};
  return wire::Reader(process.replies()).next<Reproduction>();
}

}  // namespace ksweep
