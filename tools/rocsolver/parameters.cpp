#include "tools/rocsolver/parameters.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>

#include "base/text.hpp"
#include "families/common/options.hpp"
#include "function/catalogue.hpp"

namespace ksweep::rocsolver {
namespace {

// Each word of `parameters` is [-]NAME[/FLAG][@LABEL][+][![CONDITION]][:LETTERS][?WORD][=DEFAULT]:
//
//   -  it is not printed         +  a size whose 0 is no quick return    ?  it is 0 unless the range is WORD
//   /  its flag's name           !  it is required                       =  its default, if that is not ksweep's
//   @  the name of its column    :  see Parameter::other_letters
//
// A default may also use `order` (M or N, by the side), `most` (the values that are asked for) and `kept` (the columns
// of U). A function NAME=OTHER is no part of rocSOLVER's public interface, and ksweep runs OTHER in its place.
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
    BenchRow{"geblttrf_npvt",
             "nb! nblocks! lda strideA=lda*nb*nblocks ldb strideB=ldb*nb*nblocks ldc strideC=ldc*nb*nblocks"},
    BenchRow{"geblttrs_npvt",
             "nb! nblocks! nrhs! lda strideA=lda*nb*nblocks ldb strideB=ldb*nb*nblocks ldc strideC=ldc*nb*nblocks ldx "
             "strideX=ldx*nrhs*nblocks"},
    BenchRow{"lacgv", "N! incx@inc"},
    BenchRow{"lauum", "uplo N! lda"},
    BenchRow{"laswp", "N! lda k1! k2! incx@inc"},
    BenchRow{"potrf potf2 potri", "uplo N! lda strideA"},
    BenchRow{"potrs posv", "uplo N! nrhs lda ldb strideA strideB"},
    BenchRow{"sytrf sytf2", "uplo N! lda strideA strideP"},
    BenchRow{"lasyf", "uplo N! nb lda"},
    BenchRow{"geqrf geqr2 geqlf geql2 gelqf gelq2 gerqf gerq2", "M! N lda strideA strideP"},
    BenchRow{"orgqr ungqr", "M N! K+ lda strideA strideP"},
    BenchRow{"org2r ung2r orgql ungql org2l ung2l", "M=N N! K+=N lda"},
    BenchRow{"orglq unglq orgl2 ungl2", "M! N=M K+=M lda"},
    BenchRow{"orgbr ungbr", "vect/storev!:CQRP M!storevR=N N!storevC=M K+=M,N lda"},
    BenchRow{"orgtr ungtr", "uplo N! lda"},
    BenchRow{"ormqr unmqr orm2r unm2r ormql unmql orm2l unm2l ormlq unmlq orml2 unml2",
             "side! trans M!sideL=N N!sideR=M K=order lda ldc"},
    BenchRow{"ormbr unmbr", "vect/storev!:CQRP side! trans M!sideL=N N!sideR=M K=M,N lda ldc"},
    BenchRow{"ormtr unmtr", "side! uplo trans M!sideL=N N!sideR=M lda ldc"},
    BenchRow{"larfg", "N! incx@inc"},
    BenchRow{"larf", "side! M! N incx@inc lda"},
    BenchRow{"larft", "direct storev! N! K! ldv ldt"},
    BenchRow{"larfb", "side! trans direct storev! M! N K! ldv ldt lda"},
    BenchRow{"gels", "trans M! N nrhs lda ldb strideA strideB"},
    BenchRow{"gelsd", "M! N nrhs lda ldb strideA strideB strideS"},
    BenchRow{"gebrd gebd2", "M! N lda strideA -strideD -strideE -strideQ strideP"},
    BenchRow{"labrd", "M! N K@nb lda ldx ldy"},
    BenchRow{"bdsqr", "uplo N! nv nu nc ldv ldu ldc"},
    BenchRow{"bdsvdx", "uplo svect:SV erange/srange N! vl vu?values il?indices=1 iu?indices=1 ldz=2*N"},
    BenchRow{"gesvd",
             "left_svect:VS right_svect:VS -fast_alg M! N lda strideA strideS ldu=M strideU ldv=M,N strideV strideE"},
    BenchRow{"gesdd", "svect:VS M! N lda strideA strideS ldu=M strideU ldv=M,N strideV"},
    BenchRow{"gesvdj",
             "left_svect:VS right_svect:VS M! N=M lda strideA abstol max_sweeps strideS ldu=M strideU=ldu*kept ldv=M,N "
             "strideV"},
    BenchRow{"gesvdx",
             "left_svect:SV right_svect:SV erange/srange M! N=M lda strideA vl vu?values il?indices=1 iu?indices=1 "
             "strideS=most ldu=M strideU=ldu*most ldv=most strideV strideF"},
    BenchRow{"latrd", "uplo N! K lda ldw"},
    BenchRow{"sytrd hetrd sytd2 hetd2", "uplo N! lda strideA strideD strideE strideP=N-1"},
    BenchRow{"sygst hegst sygs2 hegs2", "itype uplo N! lda strideA ldb strideB=ldb*N"},
    BenchRow{"sterf", "N!"},
    BenchRow{"steqr stedc stedcj=stedc", "evect N! ldc=N"},
    BenchRow{"stedcx=stegr", "evect:IV erange N! vl vu?values il?indices=1 iu?indices=1 ldz/ldc=N"},
    BenchRow{"stebz", "erange eorder N! vl vu?values il?indices iu?indices abstol"},
    BenchRow{"stein", "N! nev ldz"},
    BenchRow{"syev heev syevd heevd", "evect uplo N! lda strideA strideD strideE=N"},
    BenchRow{"syevdj heevdj", "evect uplo N! lda strideA strideD"},
    BenchRow{"syevj heevj", "esort evect uplo N! lda strideA abstol max_sweeps strideD@strideW"},
    BenchRow{"syevx heevx",
             "evect erange uplo N! lda strideA vl vu?values il?indices=1 iu?indices=1 abstol strideW ldz=N strideZ "
             "strideF"},
    BenchRow{"syevdx heevdx",
             "evect erange uplo N! lda strideA vl vu?values il?indices=1 iu?indices=1 strideW ldz=N strideZ"},
    BenchRow{"sygv hegv sygvd hegvd", "itype evect uplo N! lda ldb strideA strideB=ldb*N strideD strideE=N"},
    BenchRow{"sygvdj hegvdj", "itype evect uplo N! lda ldb strideA strideB=ldb*N strideD"},
    BenchRow{"sygvj hegvj", "itype evect uplo N! lda ldb strideA strideB=ldb*N abstol max_sweeps strideD@strideW"},
    BenchRow{"sygvx hegvx",
             "itype evect erange uplo N! lda ldb strideA strideB=ldb*N vl vu?values il?indices=1 iu?indices=1 abstol "
             "strideW ldz=N strideZ strideF"},
    BenchRow{"sygvdx hegvdx",
             "itype evect erange uplo N! lda ldb strideA strideB=ldb*N vl vu?values il?indices=1 iu?indices=1 strideW "
             "ldz=N strideZ"},
    BenchRow{"geev", "left_evect right_evect N! lda strideA ldvl ldvr"},
};

std::string_view usual_stride(std::string_view name) {
  switch (name.back()) {
    case 'A': return "lda*N";
    case 'B': return "ldb*nrhs";
    case 'C': return "ldc*N";
    case 'U': return "ldu*M";
    case 'V': return "ldv*N";
    case 'Z': return "ldz*N";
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
  parameter.other_letters = cut(':');
  parameter.is_required = word.find('!') != std::string_view::npos;
  parameter.required_with = cut('!');
  parameter.may_be_zero = word.ends_with('+');
  cut('+');
  parameter.label = cut('@');
  parameter.flag = cut('/');
  parameter.is_printed = !word.starts_with('-');
  parameter.name = word.substr(parameter.is_printed ? 0 : 1);
  if (parameter.flag.empty()) parameter.flag = parameter.name.size() == 1 ? lower_case(parameter.name) : parameter.name;
  if (parameter.label.empty()) parameter.label = parameter.flag;
  if (parameter.is_stride() && parameter.default_value.empty()) parameter.default_value = usual_stride(parameter.name);

  // ksweep lacks only the strides of scratch arrays, rocSOLVER's choice between speed and memory, and unsorted
  // eigenvalues.
  const auto place = space.find(parameter.name);
  parameter.is_option = place.has_value();
  parameter.option =
      place ? space.options[*place]
      : parameter.is_stride()
          ? stride_option(parameter.name, "")
          : flag_option(parameter.name, parameter.name == "esort" ? "ascending,none" : "out-of-place,in-place", "");
  return parameter;
}

char initial_of(const Value& word) { return static_cast<char>(std::toupper(to_text(word)[0])); }

// `letter` is its precision, or 0 for the first. Completing the whole catalogue would slow the start.
const Function* built_in_function(std::string_view family, char letter) {
  for (const Function& function : catalogue_outlines()) {
    if (function.family == family && function.family_path.empty() &&
        (letter == 0 || function.space.function[0] == letter))
      return standard_function(function.space.function);
  }
  return nullptr;
}

}  // namespace

std::string Parameter::letters() const {
  std::string all;
  if (flag == name || other_letters.empty())
    std::ranges::transform(option.choices, std::back_inserter(all), initial_of);
  for (size_t i = 0; i < other_letters.size(); i += 2) all += other_letters[i];
  return all;
}

const Value* Parameter::choice_for(char letter) const {
  for (size_t i = 0; i < other_letters.size(); i += 2) {
    if (other_letters[i] == letter) return &*std::ranges::find(option.choices, other_letters[i + 1], initial_of);
  }
  const auto found = std::ranges::find(option.choices, letter, initial_of);
  return found != option.choices.end() ? &*found : nullptr;
}

std::vector<std::string> BenchFunction::names() const {
  if (std::ranges::none_of(parameters, &Parameter::is_stride)) return {name};
  std::vector all{name, name + "_batched", name + "_strided_batched"};
  const auto& batchings = first->space.options[*first->space.find("batching")].walk;
  if (std::ranges::count(batchings, Value(Word("all-pointers"))) > 0) all.push_back(name + "_ptr_batched");
  return all;
}

const Function* BenchFunction::in_precision(char letter) const { return built_in_function(first->family, letter); }

const std::vector<BenchFunction>& bench_functions() {
  static const auto all = [] {
    std::vector<BenchFunction> parsed;
    for (const BenchRow& row : bench_rows) {
      for (const auto family : split(row.families, ' ')) {
        const auto names = split(family, '=');
        const Function* first = built_in_function(names.back(), 0);
        if (first == nullptr) continue;
        parsed.push_back({std::string(names.front()), first, {}});
        for (const auto word : split(row.parameters, ' '))
          parsed.back().parameters.push_back(parse_parameter(word, first->space));
      }
    }
    return parsed;
  }();
  return all;
}

}  // namespace ksweep::rocsolver
