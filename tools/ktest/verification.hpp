#pragma once

#include <ostream>

#include "results/sink.hpp"
#include "tools/ktest/generator.hpp"

namespace ksweep {

// ktest's verification: for each case, writes the program and compares its kernel with the one before; then, if
// `builds`, compiles and runs it. Prints as it goes, and gives the records to `report`.
ExitStatus verify_programs(KtestGenerator& generator, const Walk& walk, const KtestSettings& settings, bool builds,
                           Sink& report, std::ostream& out);

}  // namespace ksweep
