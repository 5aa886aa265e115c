#include "opencl_blas/stand_alone.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/c_call.hpp"
#include "common/library_gemm.hpp"
#include "common/shared_library.hpp"

namespace ksweep::plugin {

DeviceCode device_code_for(const OpenClDevice& device) {
  constexpr const char* device_class =
#include "device.cpp.in.inc"
      ;
  return {fmt::format("const char* const device_name = {};\n\n{}",
                      string_literal(device.device().getInfo<CL_DEVICE_NAME>().c_str()), device_class),
          "-lOpenCL"};
}

namespace {

std::string device_in_c(const cl::Device& device) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (size_t platform = 0; platform < platforms.size(); ++platform) {
    std::vector<cl::Device> devices;
    platforms[platform].getDevices(CL_DEVICE_TYPE_ALL, &devices);
    const auto found = std::ranges::find_if(devices, [&](const cl::Device& one) { return one() == device(); });
    if (found == devices.end()) continue;
    return fmt::format(R"(  cl_platform_id platforms[{2}] = {{0}};
  cl_device_id devices[{3}] = {{0}};
  clGetPlatformIDs({2}, platforms, NULL);
  clGetDeviceIDs(platforms[{0}], CL_DEVICE_TYPE_ALL, {3}, devices, NULL);
  cl_context context = clCreateContext(NULL, 1, &devices[{1}], NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, devices[{1}], 0, NULL);
  if (queue == NULL) {{ puts("there is no such OpenCL device"); return 2; }}
)",
                       platform, found - devices.begin(), platforms.size(), devices.size());
  }
  throw Error(KSWEEP_FAILED, "the device is no longer listed");
}

// The result has a buffer too, and an index there has 32 bits.
CallInC clblast_in_c(const OpenClDevice& device, const std::string& path, const std::string& symbol,
                     const ArgumentList& arguments, BatchForm form, const Call& call) {
  using enum PassedArgument::Kind;
  CCall text(symbol + ending_of(form), arguments, "size_t", form == BatchForm::loop ? arguments.members() : 1);
  const auto buffer_for = [](const std::string& name, const std::string& bytes) {
    return fmt::format("  cl_mem {0}_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, {1}, {0}, NULL);\n", name,
                       bytes);
  };
  const auto reading = [](const std::string& name, const std::string& bytes, const std::string& values) {
    return fmt::format("  clEnqueueReadBuffer(queue, {}_buffer, CL_TRUE, 0, {}, {}, 0, NULL, NULL);\n", name, bytes,
                       values);
  };
  std::string before;
  std::string after;
  std::string after_each;
  for (const ksweep_operand* one : device_operands_of(call)) {
    before += buffer_for(one->name, bytes_in_c(*one));
    if (one->access != KSWEEP_READ) after += reading(one->name, bytes_in_c(*one), one->name);
  }
  for (size_t place = 0; place < arguments.arguments().size(); ++place) {
    const PassedArgument& argument = arguments.arguments()[place];
    if (argument.kind == buffer || argument.kind == result)
      text.pass(place, {"cl_mem", fmt::format("{}_buffer", array_of(*argument.operand))});
    if (argument.kind == queue) text.pass(place, {"cl_command_queue *", "&queue"});
    if (argument.kind != result) continue;
    const bool is_index = argument.operand->type == KSWEEP_TYPE_I64;
    const auto bytes = std::to_string(is_index ? sizeof(uint32_t) : element_size(argument.operand->type));
    before += buffer_for("result", bytes) + (is_index ? "  cl_uint place;\n" : "");
    after_each = reading("result", bytes, is_index ? "&place" : text.address_of(*argument.operand)) +
                 (is_index ? fmt::format("  {} = place;\n", text.first_of(*argument.operand)) : "");
  }
  const auto lines = text.statement("  int status = ") +
                     "  if (status != 0) { printf(\"CLBlast returns %d\\n\", status); return 3; }\n";
  return {.statements = device_in_c(device.device()) + before + text.constants() +
                        text.for_each_member(lines + after_each) + after,
          .declarations = "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n" + text.prototype("int"),
          .libraries = link_words_for({path}) + " -lOpenCL"};
}

}  // namespace

Program clblast_program(const OpenClDevice& device, const std::string& path, const std::string& symbol,
                        const Signature& routine, const Call& call) {
  if (has_gemm_extras(call))
    throw Error(KSWEEP_UNSUPPORTED, "there is no stand-alone program with conjA, conjB or separateD");
  const SharedLibrary library(path, {});
  const auto has = [&](BatchForm form) { return library.own_symbol(symbol + ending_of(form)) != nullptr; };
  const BatchForm form = BatchSupport{has(BatchForm::strided), has(BatchForm::pointers)}.form_for(call);
  BlasCall blas;
  blas.read(routine, call);
  ArgumentList arguments;
  arguments.read(conventions::clblast, blas, form, call.integer("batch"));
  const DeviceCode own = device_code_for(device);
  Program program{.code = "",
                  .libraries = own.libraries + " -ldl",
                  .in_c = clblast_in_c(device, path, symbol, arguments, form, call)};
  if (!has_cpp_form(routine, form)) return program;
  const CallText text(arguments);
  const auto statement = fmt::format("    check({}, {});\n", text.call(), string_literal(symbol));
  program.code = library_code + own.code + run_call_code(call, true, text.setup(path, symbol), statement);
  return program;
}

}  // namespace ksweep::plugin
