#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=1", 0);  // RapidCheck's cases are the same in every run
  for (const char* name : {"KSWEEP_BACKEND", "KSWEEP_PLUGIN_PATH"}) unsetenv(name);
  return doctest::Context(argc, argv).run();
}
