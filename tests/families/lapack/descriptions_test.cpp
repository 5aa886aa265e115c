// The descriptions in sdk/signatures/lapack: each must make sense, and agree with the installed lapacke.h.
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "backend/offered_functions.hpp"
#include "base/text.hpp"
#include "function/problem.hpp"
#include "signatures/description.hpp"
#include "signatures/lapacke.hpp"

namespace ksweep::test {
namespace {

struct DeclaredArgument {
  std::string type;  // without const, and with any star
  std::string name;
};

std::vector<DeclaredArgument> declared_arguments(std::string_view list) {
  std::vector<DeclaredArgument> arguments;
  for (const auto text : split(list, ',')) {
    const size_t name = text.find_last_of(" *\n") + 1;
    std::string type(text.substr(0, name).substr(text.starts_with("const ") ? 6 : 0));
    std::erase_if(type, [](char letter) { return letter == ' ' || letter == '\n'; });
    arguments.push_back({type == "lapack_logical"    ? "lapack_int"
                         : type == "lapack_logical*" ? "lapack_int*"
                                                     : type,
                         lower_case(text.substr(name))});
  }
  return arguments;
}

// By the name after LAPACKE_. Empty if the header is not installed.
std::map<std::string, std::vector<DeclaredArgument>> lapacke_declarations() {
  std::stringstream content;
  content << std::ifstream(LAPACKE_HEADER).rdbuf();
  const std::string text = content.str();
  constexpr std::string_view start = " LAPACKE_";
  std::map<std::string, std::vector<DeclaredArgument>> declared;
  for (size_t at = text.find(start); at != std::string::npos; at = text.find(start, at + 1)) {
    const size_t opening = text.find_first_of("(\n", at);
    const auto name = trim(std::string_view(text).substr(at + start.size(), opening - at - start.size()));
    if (text[opening] != '(' || name.find_first_of("sdcz") != 0 || name == "set_nancheck") continue;
    declared[std::string(name)] =
        declared_arguments(std::string_view(text).substr(opening + 1, text.find(')', at) - opening - 1));
  }
  return declared;
}

std::string c_type_of(const Signature& routine, const Parameter& parameter, ksweep_type type) {
  using enum Parameter::Kind;
  const std::map<ksweep_type, std::string> names{{KSWEEP_TYPE_F32, "float"},
                                                 {KSWEEP_TYPE_F64, "double"},
                                                 {KSWEEP_TYPE_C32, "lapack_complex_float"},
                                                 {KSWEEP_TYPE_C64, "lapack_complex_double"},
                                                 {KSWEEP_TYPE_I32, "lapack_int"},
                                                 {KSWEEP_TYPE_I8, "char"}};
  const char precision = static_cast<char>(routine.name[0] - 'a' + 'A');
  switch (parameter.kind) {
    case flag: return "char";
    case numbered_flag:
    case integer:
    case scratch_size: return parameter.name == std::string_view("matrix_layout") ? "int" : "lapack_int";
    case scalar:
    case number: return names.at(type);
    case selector: return fmt::format("LAPACK_{}_SELECT{}", precision, is_complex(type) ? 1 : 2);
    case pencil_selector: return fmt::format("LAPACK_{}_SELECT{}", precision, is_complex(type) ? 2 : 3);
    default: return names.at(type) + "*";
  }
}

// Our names follow rocSOLVER's, or say more than LAPACK's. Any other must be the header's, but for its case.
bool may_stand_for(const std::string& ours, const std::string& theirs) {
  // Each of ours, and the header's that it may stand for.
  constexpr std::string_view others =
      "a:ab ap arf bb c sa x,af:afb afp,b:a ap arf sa,c:z,componentwise:err_bnds_comp,d:w,eorder:order,erange:range,"
      "evect:compq compz jobz,first:ifst,form:type,forward:forwrd,from:ifst,ifail:ifailv,is_relative:tryrac,"
      "iwork:istat superb,kd:k kb,last:ilst,left_evect:jobvl,left_svect:jobu,lwork:lcwork,mb:mb1,nb:nb2,nc:ncc,nev:m,"
      "normwise:err_bnds_norm,nsv:ns,nu:nru,nv:ncvt,places:k,rank:numrank,right_evect:jobvr,right_svect:jobvt,"
      "rwork:rpivot stat work,s:sva,side:job,svect:jobz,tail:l,to:ilst,transa:trana,transb:tranb,v:vt,w:wi wr,"
      "work:cwork rpivot stat";
  const auto is_pair = [&](std::string_view entry) {
    return split(entry, ':')[0] == ours && std::ranges::count(split(split(entry, ':')[1], ' '), theirs) > 0;
  };
  return ours == theirs || (ours.starts_with("ld") && theirs.starts_with("ld")) ||
         std::ranges::any_of(split(others, ','), is_pair);
}

std::vector<std::string> differences(const Signature& routine, const Problem& problem, LapackeForm form,
                                     const std::vector<DeclaredArgument>& declared) {
  const auto parameters = lapacke_parameters(routine, form);
  std::vector<std::string> found;
  if (parameters.size() != declared.size())
    return {fmt::format("{} arguments for {}", parameters.size(), declared.size())};
  for (size_t i = 0; i < parameters.size(); ++i) {
    const auto operand =
        std::ranges::find(problem.operands(), std::string_view(parameters[i].name), &OperandSpec::name);
    const bool is_operand = parameters[i].is_operand() && operand != problem.operands().end();
    const auto type =
        c_type_of(routine, parameters[i], is_operand ? operand->type->abi : routine.type_of(parameters[i]));
    if (type != declared[i].type || !may_stand_for(lower_case(parameters[i].name), declared[i].name))
      found.push_back(fmt::format("{} {} for {} {}", type, parameters[i].name, declared[i].type, declared[i].name));
  }
  return found;
}

// Throws if the description has a mistake.
void resolve_plain_case(const OfferedFunctions& offering, const std::string& name, Problem& problem) {
  const OptionSpace* space = offering.names().find(name).at(0);
  problem.resolve(*offering.entry_of(*space).function, {space});
}

}  // namespace

TEST_CASE("every description parses, and its defaults make a legal case") {
  const OfferedFunctions offering;
  Problem problem;
  std::set<std::string> mistakes;
  for (const Signature& routine : lapack_outlines()) {
    try {
      resolve_plain_case(offering, routine.name, problem);
      if (!problem.broken_rule().empty())
        mistakes.insert(fmt::format("{}: {}", routine.real_family, problem.broken_rule()));
    } catch (const std::exception& error) {
      mistakes.insert(error.what());
    }
  }
  CHECK_MESSAGE(mistakes.empty(), fmt::format("\n{}", fmt::join(mistakes, "\n")));
}

TEST_CASE("the signatures agree with lapacke.h") {
  auto declared = lapacke_declarations();
  REQUIRE_MESSAGE(!declared.empty(), "liblapacke-dev is not installed");
  const OfferedFunctions offering;
  Problem problem;
  std::set<std::string> mistakes;
  for (const Signature& routine : lapack_signatures()) {
    const bool is_declared = declared.contains(routine.name + "_work");
    if (is_declared != (routine.facts.is_in_lapacke && routine.facts.made_of == nullptr))
      mistakes.insert(fmt::format("{}: is_in_lapacke is wrong", routine.real_family));
    resolve_plain_case(offering, routine.name, problem);
    for (const auto form : {LapackeForm::plain, LapackeForm::work}) {
      const auto found = declared.find(routine.name + (form == LapackeForm::work ? "_work" : ""));
      if (found == declared.end()) continue;
      for (const auto& text : differences(routine, problem, form, found->second))
        mistakes.insert(fmt::format("{}: {}", found->first, text));
    }
  }
  CHECK_MESSAGE(mistakes.empty(), fmt::format("\n{}", fmt::join(mistakes, "\n")));
}

TEST_CASE("lapacke.h is covered") {
  auto declared = lapacke_declarations();
  std::erase_if(declared, [](const auto& entry) { return !entry.first.ends_with("_work"); });
  const size_t count = declared.size();
  for (const Signature& routine : lapack_outlines()) declared.erase(routine.name + "_work");
  std::vector<std::string> missing;
  for (const auto& [name, arguments] : declared) missing.push_back(name);
  CHECK_MESSAGE(missing.size() * 20 <= count, fmt::format("of {}: {}", count, fmt::join(missing, " ")));
}

}  // namespace ksweep::test
