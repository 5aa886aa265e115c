#include "common/call_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ksweep/element_type.hpp"

namespace ksweep::plugin {

const char* const library_code = R"(#include <dlfcn.h>

// Libraries are opened by their paths, so that the very ones that were tested are called. Integers are passed as 64
// bits, which a function that takes 32 reads correctly too on little-endian 64-bit machines.
auto function(const char* path, const char* symbol) {
  void* library = dlopen(path, RTLD_LAZY);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) stop(dlerror());
  return [address](auto... arguments) { return reinterpret_cast<int (*)(decltype(arguments)...)>(address)(arguments...); };
}

const char* library_or(const char* path) { return getenv("KTEST_LIBRARY") != nullptr ? getenv("KTEST_LIBRARY") : path; }

)";

std::string string_literal(std::string_view text) { return fmt::format("{:?}", text); }

std::string number_literal(ksweep_type type, std::complex<double> value) {
  if (real_type(type) != KSWEEP_TYPE_F32 && real_type(type) != KSWEEP_TYPE_F64)
    throw UnsupportedType(element_type(type), "a stand-alone program");
  const auto part = [&](double number) {
    return fmt::format("{}({:#})", real_type(type) == KSWEEP_TYPE_F32 ? "float" : "double", number);
  };
  if (!is_complex(type)) return part(value.real());
  return fmt::format("std::complex({}, {})", part(value.real()), part(value.imag()));
}

std::string run_call_code(const Call& call, bool has_device, const std::string& setup, const std::string& statements,
                          const std::vector<const ksweep_operand*>& conjugated) {
  std::string buffers;
  std::string conjugation;
  for (size_t i = 0; call.abi().operands[i] != nullptr; ++i) {
    const ksweep_operand* operand = call.abi().operands[i];
    buffers += has_device ? fmt::format("  const auto {} = device.upload(operands[{}]);\n", operand->name, i)
                          : fmt::format("  const auto {} = operands[{}].buffer;\n", operand->name, i);
    if (std::ranges::count(conjugated, operand) == 0) continue;
    conjugation += fmt::format(
        "  for (size_t end = {1}; end <= operands[{0}].bytes; end += {1}) operands[{0}].buffer[end - 1] ^= 0x80;"
        "  // conjugates {2}\n",
        i, element_size(operand->type), operand->name);
  }
  return fmt::format(
      "double run_call(const std::vector<Memory>& operands) {{\n{0}{1}{2}{3}"
      "  const double seconds = {4}([&] {{\n{5}  }});\n{0}  return seconds;\n}}\n",
      conjugation, has_device ? "  Device device;\n" : "", buffers, setup, has_device ? "device.run" : "seconds_of",
      statements);
}

CallText::CallText(const ArgumentList& list) {
  for (const PassedArgument& argument : list.arguments()) arguments_.push_back(expression_for(argument));
}

std::string CallText::expression_for(const PassedArgument& argument) {
  using enum PassedArgument::Kind;
  const ksweep_operand* given = argument.operand;
  switch (argument.kind) {
    case integer: return declare(argument, fmt::format("{}L", argument.integer));
    case letter: return declare(argument, fmt::format("'{}'", static_cast<char>(argument.integer)));
    case letter_length: return "1L";
    case scalar:
      // GPU libraries read a complex scalar as one aligned vector.
      return declare(argument, number_literal(argument.scalar.type, argument.scalar.value),
                     argument.by_address ? "alignas(16) " : "");
    case operand:
      if (given->offset == 0) return given->name;
      return fmt::format("{} + {} * {}L", given->name, given->offset, element_size(given->type));
    case buffer: return given->name;
    case offset: return fmt::format("{}L", given->offset);
    case handle: return "handle";
    case queue: return "&device.queue";
    case event: return "nullptr";
    default: throw Error(KSWEEP_UNSUPPORTED, fmt::format("a stand-alone program cannot pass {}", argument.name));
  }
}

// A leading dimension may be passed twice.
std::string CallText::declare(const PassedArgument& argument, const std::string& value, const char* alignment) {
  const auto line = fmt::format("  {}const auto {} = {};\n", alignment, argument.name, value);
  if (declarations_.find(line) == std::string::npos) declarations_ += line;
  return fmt::format("{}{}", argument.by_address ? "&" : "", argument.name);
}

std::string CallText::setup(const std::string& path, const std::string& symbol) const {
  return fmt::format("  const auto routine = function(library_or({}), {});\n{}", string_literal(path),
                     string_literal(symbol), declarations_);
}

std::string CallText::call() const { return fmt::format("routine({})", fmt::join(arguments_, ", ")); }

}  // namespace ksweep::plugin
