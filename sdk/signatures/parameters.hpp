// The words in which signatures are written. A misspelt one does not compile.
#pragma once

#include "signatures/signature.hpp"

namespace ksweep::parameters {

using Kind = Parameter::Kind;
using Element = Parameter::Element;

// For a name that only a row or two have, or that means something else there.
constexpr Parameter flag(const char* name, const char* words = "") {
  return {.name = name, .kind = Kind::flag, .words = words};
}
constexpr Parameter integer(const char* name) { return {name, Kind::integer}; }
constexpr Parameter real_scalar(const char* name) { return {name, Kind::scalar, Element::real}; }
constexpr Parameter matrix(const char* name) { return {name, Kind::matrix}; }
constexpr Parameter array(const char* name) { return {name, Kind::array}; }
constexpr Parameter integer_array(const char* name) { return {name, Kind::array, Element::integer}; }
constexpr Parameter number(const char* name) { return {name, Kind::number}; }
constexpr Parameter second_half(const Parameter& whole) { return {whole.name, Kind::second_half}; }

constexpr Parameter if_real(Parameter parameter) {
  parameter.presence = Parameter::Presence::if_real;
  return parameter;
}

constexpr Parameter if_complex(Parameter parameter) {
  parameter.presence = Parameter::Presence::if_complex;
  return parameter;
}

constexpr Parameter sized(Parameter scratch, int64_t (*size)(const plugin::Call&)) {
  scratch.size = size;
  return scratch;
}

inline constexpr const char* singular_vector_words = "none,all,some,overwrite";
inline constexpr Parameter transA = flag("transA"), transB = flag("transB"), trans = flag("trans", "n,t,c");
inline constexpr Parameter uplo = flag("uplo", "upper,lower"), side = flag("side", "left,right");
inline constexpr Parameter diag = flag("diag", "nonunit,unit");
inline constexpr Parameter direct = flag("direct", "forward,backward"), storev = flag("storev", "column,row");
inline constexpr Parameter evect = flag("evect", "none,vectors,identity");
inline constexpr Parameter left_evect = flag("left_evect", "none,vectors");
inline constexpr Parameter right_evect = flag("right_evect", "none,vectors");
inline constexpr Parameter svect = flag("svect", singular_vector_words);
inline constexpr Parameter left_svect = flag("left_svect", singular_vector_words);
inline constexpr Parameter right_svect = flag("right_svect", singular_vector_words);
inline constexpr Parameter erange = flag("erange", "all,values,indices"), eorder = flag("eorder", "entire,block");
inline constexpr Parameter itype{.name = "itype", .kind = Kind::numbered_flag, .words = "1,2,3"};

inline constexpr Parameter M = integer("M"), N = integer("N"), K = integer("K"), KL = integer("KL"), KU = integer("KU");
inline constexpr Parameter nrhs = integer("nrhs"), nb = integer("nb");

inline constexpr Parameter alpha{"alpha", Kind::scalar}, real_alpha = real_scalar("alpha");
inline constexpr Parameter beta{"beta", Kind::scalar}, real_beta = real_scalar("beta");

inline constexpr Parameter A = matrix("A"), lda = integer("lda"), packed_A{"A", Kind::packed_matrix};
inline constexpr Parameter B = matrix("B"), ldb = integer("ldb");
inline constexpr Parameter C = matrix("C"), ldc = integer("ldc");
inline constexpr Parameter T = matrix("T"), ldt = integer("ldt");
inline constexpr Parameter U = matrix("U"), ldu = integer("ldu");
inline constexpr Parameter V = matrix("V"), ldv = integer("ldv");
inline constexpr Parameter Z = matrix("Z"), ldz = integer("ldz");
inline constexpr Parameter VL = matrix("VL"), ldvl = integer("ldvl");
inline constexpr Parameter VR = matrix("VR"), ldvr = integer("ldvr");

inline constexpr Parameter x{"x", Kind::vector}, incx = integer("incx");
inline constexpr Parameter y{"y", Kind::vector}, incy = integer("incy");

inline constexpr Parameter D = array("D"), E = array("E"), S = array("S"), W = array("W");
inline constexpr Parameter tau = array("tau"), tauq = array("tauq"), taup = array("taup");
inline constexpr Parameter ipiv = integer_array("ipiv"), iblock = integer_array("iblock"),
                           isplit = integer_array("isplit");

inline constexpr Parameter info{"info", Kind::info, Element::integer}, status{"info", Kind::status, Element::integer};
inline constexpr Parameter work{"work", Kind::scratch}, lwork{"lwork", Kind::scratch_size};
inline constexpr Parameter rwork{"rwork", Kind::scratch, Element::real};
inline constexpr Parameter lrwork{"lrwork", Kind::scratch_size, Element::real};
inline constexpr Parameter iwork{"iwork", Kind::scratch, Element::integer};
inline constexpr Parameter liwork{"liwork", Kind::scratch_size, Element::integer};
inline constexpr Parameter ldwork{"ldwork", Kind::scratch_size};

}  // namespace ksweep::parameters
