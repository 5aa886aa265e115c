#include <nlohmann/json.hpp>

#include "support/program.hpp"

namespace ksweep::test {
namespace {

// By name: "type, access, shape".
std::map<std::string, std::string> operands_listed_by(const std::string& arguments) {
  std::map<std::string, std::string> listed;
  const auto json = nlohmann::json::parse(Folder().ksweep("list --json " + arguments).out);
  for (const auto& operand : json.at("functions").at(0).at("operands")) {
    const auto text = [&](const char* key) { return operand.at(key).get<std::string>(); };
    listed[text("name")] = text("type") + ", " + text("access") + ", " + text("shape");
  }
  return listed;
}

}  // namespace

TEST_CASE("list gives the operands of a built-in function in terms of its options") {
  auto gemv = operands_listed_by("cpu_blas dgemv");
  CHECK(gemv.size() == 3);
  CHECK(gemv["A"] == "f64, read, M x N");
  CHECK(gemv["y"] == "f64, read-write, M if transA = n; N if transA = t or c");
  CHECK(operands_listed_by("cpu_blas chpmv")["A"] == "c32, read, N x N (one triangle, packed)");
  CHECK(operands_listed_by("cpu_blas dznrm2")["result"] == "f64, write, 1");
  CHECK(operands_listed_by("cpu_blas zgebrd")["E"] == "f64, write, min(M, N) - 1");
  CHECK(operands_listed_by("cpu_blas sgels")["B"] == "f32, read-write, max(M, N) x nrhs");
  CHECK(operands_listed_by("cpu_blas sgeev")["W"] == "f32, write, 2 N");
  CHECK_CONTAINS(Folder().ksweep("list cpu_blas sgemm").out, "K x M if transA = t or c\n");
}

TEST_CASE("list gives the operands of a family from outside as it states them") {
  const auto arguments = build_path("tests/operators.so").string() + " softmax --family ";
  const auto listed = operands_listed_by(arguments + build_path("tests/softmax.so").string());
  CHECK(listed ==
        std::map<std::string, std::string>{{"x", "f32, read, rows x columns"}, {"y", "f32, write, rows x columns"}});
}

}  // namespace ksweep::test
