// A GeniePIM workload, then after a form feed a configuration, as far as the rows that they make together.
#include "backend/loaded_backend.hpp"
#include "backend/offered_functions.hpp"
#include "backend/plugin_search.hpp"
#include "input.hpp"
#include "tools/geniepim/study.hpp"

using namespace ksweep;
using namespace ksweep::geniepim;

namespace {

void read_files(Workload::Format format, std::string_view text) {
  static const LoadedBackend model(find_plugin("pim_model")[0], {});
  static const OfferedFunctions offering(model.info().functions);
  const OptionSpace& space = *offering.names().find("pim_gemv")[0];
  const Warn ignore = [](const std::string& /*message*/) {};
  const size_t page_break = text.find('\f');

  Workload workload(fuzz::MemoryFile(text.substr(0, page_break)).path(), format, ignore);
  if (workload.size() == 0) return;
  for (const uint64_t index : {uint64_t{0}, workload.size() / 2, workload.size() - 1}) workload.at(index);
  if (page_break == std::string_view::npos) return;
  const Study study(space, read_configuration(fuzz::MemoryFile(text.substr(page_break + 1)).path(), space, ignore),
                    std::move(workload));
  Case subject;
  study.write_case(0, subject);
  study.write_case(study.size() - 1, subject);
  study.explain_row(study.size() - 1, "--stacks");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const auto format : {Workload::Format::gemm, Workload::Format::models})
    fuzz::takes([&] { read_files(format, fuzz::text_of(data, size)); });
  return 0;
}
