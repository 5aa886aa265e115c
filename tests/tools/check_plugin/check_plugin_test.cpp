#include "support/runs.hpp"

namespace ksweep::test {

TEST_CASE("each broken rule is named, with its fix") {
  const std::vector<std::array<std::string, 3>> rules{
      {"no-descriptor", "ksweep_plugin_entry returned NULL", "return the descriptor"},
      {"version", "it has ABI version 2.", "KSWEEP_ABI_MAJOR"},
      {"padded-size", "a ksweep_function has a struct_size of 40, not 36", "KSWEEP_FUNCTION_SIZE"},
      {"no-size", "ksweep_backend has a struct_size of 0", "KSWEEP_BACKEND_SIZE"},
      {"no-run", "has no `run`", "set it"},
      {"mute-open", "`open` returned 3 with no message", "ksweep_fail"},
      {"close-crashes", "`close` crashed", "free only"},
      {"every-extension", "it claims the extension example.org", "return NULL"},
      {"half-extension", "ksweep.device-timer/1 lacks a call", "every function pointer"},
      {"lone-guards", "it has device guards, but no device memory", "ksweep.device-memory/1"},
      {"reserved-setting", "the setting 'label' is reserved", "rename it"},
      {"family-name", "the function 'gemv' has a reserved name", "such as sgemv"},
      {"unknown-function", "'sgemvv' is unknown", "if it is sgemv"},
      {"reserved-option", "option 'seed' has a reserved name", "--seed is a flag"},
      {"redefined-option", "option 'M' redefines", "KSWEEP_OPTION_STANDARD"},
      {"misspelt-option", "narrows no standard option", "if it is transA"},
      {"repeated-option", "option 'tile' is listed twice", "list it once"},
      {"bad-default", "defaults to 128, but accepts only 1:64", "change"},
      {"bad-walk", "walks 65, but accepts only 1:64", "change"},
      {"bad-list", "'8;16' is not an integer", "as on the command line"},
      {"declines-all", "sgemv declines every case: not yet", "`accepts`"},
      {"mute-decline", "declines a case without a reason", "ksweep_fail"},
      {"late-refusal", "accepts a case and then refuses it", "`supports`"},
      {"crashes", "sgemv does not work", "ksweep run"},
      {"idle", "sgemv does not work", "ksweep run"},
      {"bad-setting", "device=/dev/null/nonsense ended the process with status 3", "KSWEEP_INVALID"},
      {"stale-state", "round 2 of opening, calling and closing crashed", "`close`"},
      {"opens-once", "round 3 of opening, calling and closing failed: already initialised", "`close`"},
  };
  const Folder folder;
  for (const auto& [rule, complaint, fix] : rules) {
    const auto checked = folder.ksweep("check-plugin " + test_plugin("rule_breaker") + ":env.BROKEN=" + rule);
    const auto said = rule + ": " + checked.out + checked.err;
    CHECK_MESSAGE(checked.status == 1, said);
    CHECK_CONTAINS(said, complaint);
    CHECK_CONTAINS(said.substr(std::min(said.size(), said.find("fix: "))), fix);
  }
}

TEST_CASE("a library's faults break no rule, and a backend that does not open does not pass") {
  const Folder folder;
  const auto check = "check-plugin " + test_plugin("rule_breaker");
  CHECK(folder.ksweep(check).status == 0);
  for (const char* fault : {":env.BROKEN=some-faults", ":env.BROKEN=library-refuses"}) {
    const auto faulty = folder.ksweep(check + fault);
    CHECK(faulty.status == 0);
    CHECK_CONTAINS(faulty.out, "some cases of sgemv fail");
  }
  const auto absent = folder.ksweep(check + ":env.BROKEN=unavailable");
  CHECK(absent.status == 2);
  CHECK_CONTAINS(absent.err, "no more can be checked: no device");
  CHECK_CONTAINS(folder.ksweep(check + ":devise=1").err, "did you mean 'device'");
  CHECK_CONTAINS(folder.ksweep("check-plugin " + test_plugin("planted")).out, "does not export ksweep_plugin_entry");
  // The loader makes its message with realloc, which the watched heap replaces.
  CHECK_CONTAINS(folder.ksweep("check-plugin /bin/ls").err, "cannot load it");
}

TEST_CASE("our own plugins keep the rules") {
  // Every OpenCL function costs a compilation.
  for (const std::string backend : {"cpu_blas:threads=1", "pim_model", "opencl_blas:provider=builtin", "hip_blas"}) {
    if (!has_backend(backend)) continue;
    const auto checked =
        Folder().ksweep("check-plugin " + backend + (backend.starts_with("opencl") ? " --function sgemv" : ""));
    CHECK_MESSAGE(checked.status == 0, checked.out, checked.err);
  }
}

}  // namespace ksweep::test
