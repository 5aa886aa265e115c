#include "hip_blas/stand_alone.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/c_call.hpp"
#include "common/library_gemm.hpp"
#include "common/shared_library.hpp"
#include "hip_blas/hip_compiler.hpp"
#include "hip_blas/hip_device.hpp"
#include "hip_blas/vendor_routine.hpp"

namespace ksweep::plugin {

namespace {

std::string runtime_file() {
#ifdef __HIP_PLATFORM_NVIDIA__
  return SharedLibrary::file_of(reinterpret_cast<const void*>(cudaDeviceSynchronize));
#else
  return SharedLibrary::file_of(reinterpret_cast<const void*>(hipDeviceSynchronize));
#endif
}

// The numbers 1 and 2 are the directions of a copy: to the device, and back.
CallInC vendor_in_c(const Dialect& dialect, const Signature& routine, const ArgumentList& arguments, BatchForm form,
                    const Call& call) {
  const char* runtime = is_nvidia_platform ? "cuda" : "hip";
  CCall text(dialect.name_of(routine.name + ending_of(form)), arguments, "int",
             form == BatchForm::loop ? arguments.members() : 1, "_device");
  int device = 0;
  check(hipGetDevice(&device), "hipGetDevice");
  const auto conjugation = conjugation_in_c(arguments.conjugated());
  auto before = fmt::format(
      "  void *handle;\n  if ({}SetDevice({}) != 0 || {}(&handle) != 0) {{ puts(\"there is no such device\"); return "
      "2; }}\n{}",
      runtime, device, dialect.name_of("create"), conjugation);
  auto prototypes = fmt::format(
      "int {0}SetDevice(int), {0}Malloc(void **, size_t), {0}Memcpy(void *, const void *, size_t, int);\nint "
      "{0}DeviceSynchronize(void), {1}(void **);\n",
      runtime, dialect.name_of("create"));
  if (routine.takes(Parameter::Kind::rotation) || routine.takes(Parameter::Kind::array)) {
    prototypes += fmt::format("int {}(void *, int);\n", dialect.name_of("setPointerMode"));
    before += fmt::format("  {}(handle, 1);  // its scalars are on the device\n", dialect.name_of("setPointerMode"));
  }
  auto after =
      fmt::format("  if ({}DeviceSynchronize() != 0) {{ puts(\"the device has faulted\"); return 1; }}\n", runtime);
  for (const ksweep_operand* one : device_operands_of(call)) {
    before += fmt::format("  {0} *{1}_device = on_device({1}, {2});\n", text.part_type_of(one->type), one->name,
                          bytes_in_c(*one));
    if (one->access != KSWEEP_READ)
      after += fmt::format("  {0}Memcpy({1}, {1}_device, {2}, 2);\n", runtime, one->name, bytes_in_c(*one));
  }
  std::string after_each;
  for (size_t place = 0; place < arguments.arguments().size(); ++place) {
    using enum PassedArgument::Kind;
    const PassedArgument& argument = arguments.arguments()[place];
    const auto [type, expression] = text.argument(place);
    if (argument.kind == handle) text.pass(place, {type, "handle"});
    if (argument.kind == integer && argument.name == std::string_view("a stride"))
      text.pass(place, {"long long", std::to_string(argument.integer)});
    if (argument.kind == member_list) text.pass(place, {type, fmt::format("on_device({0}, sizeof {0})", expression)});
    if (argument.kind != result || argument.operand->type != KSWEEP_TYPE_I64) continue;
    const int64_t count = form == BatchForm::loop ? 1 : arguments.members();
    text.pass(place, {"int *", "places"});
    before += fmt::format("  int places[{}] = {{0}};  // counted from 1\n", count);
    after_each = fmt::format("  for (int i = 0; i < {}; i++) ({})[i] = places[i] - (places[i] > 0);\n", count,
                             text.address_of(*argument.operand));
  }
  const auto lines = text.statement("  int status = ") +
                     "  if (status != 0) { printf(\"the library returns %d\\n\", status); return 3; }\n";
  const auto copier = fmt::format(
      "static void *on_device(const void *values, size_t bytes) {{\n  void *copy = NULL;\n  {0}Malloc(&copy, bytes);\n "
      " {0}Memcpy(copy, values, bytes, 1);\n  return copy;\n}}\n",
      runtime);
  return {.statements = before + text.constants() + text.for_each_member(lines + after_each) + after + conjugation,
          .declarations = prototypes + text.prototype("int") + copier,
          .libraries = link_words_for({dialect.path(), runtime_file()})};
}

}  // namespace

DeviceCode hip_device_code() {
  constexpr const char* device_class =
#include "device.cpp.in.inc"
      ;
  const auto runtime = runtime_file();
  const auto library = [](const char* name, const std::string& path, const char* nvidia, const char* amd) {
    return fmt::format("const Library {}{{{}, \"{}\"}};\n", name, string_literal(path),
                       is_nvidia_platform ? nvidia : amd);
  };
  std::vector<std::string> header_names;
  for (const char* name : stand_in_header().names) header_names.push_back(string_literal(name));
  int index = 0;
  check(hipGetDevice(&index), "hipGetDevice");
  return {fmt::format("{}struct Library {{\n  const char* path;\n  const char* prefix;\n}};\n{}{}{}"
                      "const char* const code_name = \"{}\";\nconst char* const launch_name = \"{}\";\n"
                      "const int device_index = {};\n"
                      "const char* const header_text = {};\nconst std::vector<const char*> header_names{{{}}};\n\n{}",
                      library_code, library("runtime", runtime, "cuda", "hip"),
                      library("modules", is_nvidia_platform ? "libcuda.so.1" : runtime, "cu", "hip"),
                      library("compiler", hip_compiler_file(), "nvrtc", "hiprtc"),
                      is_nvidia_platform ? "CUBIN" : "Code", is_nvidia_platform ? "LaunchKernel" : "ModuleLaunchKernel",
                      index, string_literal(stand_in_header().text), fmt::join(header_names, ", "), device_class),
          "-ldl"};
}

Program vendor_program(const Dialect& dialect, const Signature& routine, const Call& call) {
  if (has_gemm_extras(call))
    throw Error(KSWEEP_UNSUPPORTED, "there is no stand-alone program with conjA, conjB or separateD");
  const BatchForm form = VendorRoutine(dialect, routine).batches().form_for(call);
  BlasCall blas;
  blas.read(routine, call);
  ArgumentList arguments;
  arguments.read(convention_of(dialect), blas, form, call.integer("batch"));
  const DeviceCode device = hip_device_code();
  Program program{
      .code = "", .libraries = device.libraries, .in_c = vendor_in_c(dialect, routine, arguments, form, call)};
  if (!has_cpp_form(routine, form)) return program;
  const CallText text(arguments);
  const auto setup =
      fmt::format("  void* handle = nullptr;\n  check(function(library_or({0}), {1})(&handle), {1});\n{2}",
                  string_literal(dialect.path()), string_literal(dialect.name_of("create")),
                  text.setup(dialect.path(), dialect.name_of(routine.name)));
  const auto statement =
      fmt::format("    check({}, {});\n", text.call(), string_literal(dialect.name_of(routine.name)));
  program.code = device.code + run_call_code(call, true, setup, statement, arguments.conjugated());
  return program;
}

}  // namespace ksweep::plugin
