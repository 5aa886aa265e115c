#include "tools/rocsolver/parameters.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "families/common/options.hpp"
#include "function/catalogue.hpp"

namespace ksweep::rocsolver {
namespace {

// Each word of `parameters` is [-]NAME[!][@LABEL][?WORD][=DEFAULT]:
//
//   -  it is not printed    @  the name of its column     =  its default; sizes keep ksweep's
//   !  it is required       ?  it is 0 unless a flag is WORD
struct BenchRow {
  std::string_view families;
  std::string_view parameters;
};

constexpr std::array bench_rows{
    BenchRow{"getrf getf2", "M! N lda strideA strideP"},
    BenchRow{"getrf_npvt getf2_npvt", "M! N lda strideA -strideP"},
    BenchRow{"getrs", "trans N! nrhs lda ldb strideA strideP strideB"},
    BenchRow{"gesv", "N! nrhs lda ldb strideA strideP strideB"},
    BenchRow{"getri", "N! lda strideA strideP"},
    BenchRow{"getri_npvt", "N! lda strideA -strideP"},
    BenchRow{"getri_outofplace", "N! lda strideA strideP ldc strideC"},
    BenchRow{"getri_npvt_outofplace", "N! lda strideA -strideP ldc strideC"},
    BenchRow{"trtri", "uplo diag N! lda strideA"},
    BenchRow{"laswp", "N! lda k1! k2! incx@inc"},
    BenchRow{"potrf potf2 potri", "uplo N! lda strideA"},
    BenchRow{"potrs posv", "uplo N! nrhs lda ldb strideA strideB"},
    BenchRow{"sytrf sytf2", "uplo N! lda strideA strideP"},
    BenchRow{"lasyf", "uplo N! nb lda"},
    BenchRow{"geqrf geqr2 geqlf geql2 gelqf gelq2 gerqf gerq2", "M! N lda strideA strideP"},
    BenchRow{"orgqr ungqr", "M N! K lda strideA strideP"},
    BenchRow{"larfg", "N! incx@inc"},
    BenchRow{"larf", "side! M! N incx@inc lda"},
    BenchRow{"larft", "direct storev! N! K! ldv ldt"},
    BenchRow{"larfb", "side! trans direct storev! M! N K! ldv ldt lda"},
    BenchRow{"gels", "trans M! N nrhs lda ldb strideA strideB"},
    BenchRow{"gelsd", "M! N nrhs lda ldb strideA strideB strideS"},
    BenchRow{"gebrd gebd2", "M! N lda strideA -strideD -strideE -strideQ strideP"},
    BenchRow{"labrd", "M! N K@nb lda ldx ldy"},
    BenchRow{"bdsqr", "uplo N! nv nu nc ldv ldu ldc"},
    BenchRow{"gesvd",
             "left_svect right_svect -fast_alg M! N lda strideA strideS ldu=M strideU ldv=M,N strideV strideE"},
    BenchRow{"gesdd", "svect M! N lda strideA strideS ldu=M strideU ldv=M,N strideV"},
    BenchRow{"latrd", "uplo N! K lda ldw"},
    BenchRow{"steqr stedc", "evect N! ldc=N"},
    BenchRow{"stebz", "erange eorder N! vl vu?values il?indices iu?indices abstol"},
    BenchRow{"stein", "N! nev ldz"},
    BenchRow{"syev heev syevd heevd", "evect uplo N! lda strideA strideD strideE=N"},
    BenchRow{"sygv hegv", "itype evect uplo N! lda ldb strideA strideB=ldb*N strideD strideE=N"},
    BenchRow{"geev", "left_evect right_evect N! lda strideA ldvl ldvr"},
};

std::string_view usual_stride(std::string_view name) {
  switch (name.back()) {
    case 'A': return "lda*N";
    case 'B': return "ldb*nrhs";
    case 'C': return "ldc*N";
    case 'U': return "ldu*M";
    case 'V': return "ldv*N";
    case 'E': return "M-1,N-1";
    default: return "M,N";
  }
}

Parameter parse_parameter(std::string_view word, const OptionSpace& space) {
  const auto cut = [&](char mark) {
    const size_t place = word.find(mark);
    const auto rest = place == std::string_view::npos ? "" : word.substr(place + 1);
    word = word.substr(0, place);
    return std::string(rest);
  };
  Parameter parameter;
  parameter.default_value = cut('=');
  parameter.needed_word = cut('?');
  parameter.label = cut('@');
  parameter.is_required = word.ends_with('!');
  parameter.is_printed = !word.starts_with('-');
  cut('!');
  parameter.name = word.substr(parameter.is_printed ? 0 : 1);
  if (parameter.label.empty())
    parameter.label = parameter.name.size() == 1 ? lower_case(parameter.name) : parameter.name;
  if (parameter.is_stride() && parameter.default_value.empty()) parameter.default_value = usual_stride(parameter.name);

  // ksweep lacks only the strides of scratch arrays, and rocSOLVER's choice between speed and memory.
  const auto place = space.find(parameter.name);
  parameter.is_option = place.has_value();
  parameter.option = place                   ? space.options[*place]
                     : parameter.is_stride() ? stride_option(parameter.name, "")
                                             : flag_option(parameter.name, "out-of-place,in-place", "");
  return parameter;
}

}  // namespace

const std::vector<Parameter>& parameters_of(const Function& function) {
  static const auto by_family = [] {
    std::map<std::string_view, std::vector<Parameter>> parsed;
    for (const BenchRow& row : bench_rows) {
      for (const auto family : split(row.families, ' ')) {
        const auto first = std::ranges::find(catalogue(), family, &Function::family);
        if (first == catalogue().end()) continue;
        for (const auto word : split(row.parameters, ' '))
          parsed[family].push_back(parse_parameter(word, first->space));
      }
    }
    return parsed;
  }();
  static const std::vector<Parameter> none;
  const auto found = by_family.find(function.family);
  return found != by_family.end() && function.family_path.empty() ? found->second : none;
}

int64_t evaluate(std::string_view expression, const Problem& problem) {
  int64_t least = std::numeric_limits<int64_t>::max();
  for (auto product : split(expression, ',')) {
    const bool is_one_less = product.ends_with("-1");
    if (is_one_less) product.remove_suffix(2);
    if (product == "M" && !problem.has("M")) continue;  // a square matrix has only N
    int64_t value = 1;
    for (const auto factor : split(product, '*')) value = saturating_product(value, problem.integer(factor));
    least = std::min(least, value - (is_one_less ? 1 : 0));
  }
  return least;
}

}  // namespace ksweep::rocsolver
