// A stand-in for hipSOLVER's "Dn" routines, as they are over rocSOLVER.
#include "hipsolver.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "lapack.hpp"

namespace stand_in {
namespace {

using enum Counts;

size_t workspace_bytes(int64_t n) { return 64 * (n + 1); }

size_t unit_of(const Call& call, Counts counts) {
  const bool in_bytes = counts == bytes || rocm < 7 || std::getenv("HIPSOLVER_BUFFERSIZE_RETURN_BYTES") != nullptr;
  return in_bytes ? 1 : call.element_bytes();
}

// All of it is written, so that one that is too small is seen.
void use_workspace(char* work, size_t given, int64_t n) {
  require(given >= workspace_bytes(n), "lwork must be what bufferSize gave");
  require(is_device_memory(work, workspace_bytes(n)), "the workspace must have the size that bufferSize gave");
  std::memset(work, 0, workspace_bytes(n));
}

void read_workspace(Call& call, int n, Counts counts = bytes) {
  char* work = call.device();
  use_workspace(work, call.integer() * unit_of(call, counts), n);
}

void read_wide_workspace(Call& call, int n) {
  char* work = call.device();
  use_workspace(work, call.wide(), n);
}

void read_both_workspaces(Call& call, int n) {
  read_wide_workspace(call, n);
  char* on_host = call.host();
  require(call.wide() >= static_cast<int64_t>(workspace_bytes(n)),
          "the host's workspace must have the size that bufferSize gave");
  std::memset(on_host, 0, workspace_bytes(n));
}

int* read_info(Call& call) { return info_of(call.infos()); }
int read_wide(Call& call) { return static_cast<int>(call.wide()); }

Matrix read_typed_matrix(Call& call) {
  call.data_type();
  return {call.device(), read_wide(call)};
}

void getrf(Call& call) {
  const int m = call.integer();
  const int n = call.integer();
  const Matrix a = read_matrix(call, m);
  use_workspace(call.device(), workspace_bytes(n), n);
  int* pivots = call.infos();
  getrf(call, m, n, a, pivots, read_info(call));
}

void getrs(Call& call) {
  const char trans = call.letter('o');
  const int n = call.integer();
  const int columns = call.integer();
  const Matrix a = read_matrix(call, n);
  int* pivots = call.infos();
  const Matrix b = read_matrix(call, n);
  lapack(call, "getrs", {trans, n, columns, a.data, a.leading, pivots, b.data, b.leading, read_info(call)});
}

// gesv and gels. X may be B.
void solve(Call& call, bool is_square) {
  const int m = call.integer();
  const int n = is_square ? m : call.integer();
  const int columns = call.integer();
  const Matrix a = read_matrix(call, m);
  int* pivots = is_square ? call.infos() : nullptr;
  const Matrix b = read_matrix(call, m);
  const Matrix x = read_matrix(call, n);
  read_wide_workspace(call, n);
  call.host();  // the iterations, of which there are none
  int* info = read_info(call);
  Scratch room(m + n, columns);
  const Matrix both = x.data == b.data ? b : Matrix{static_cast<char*>(room.data()), m + n + 1};
  copy_matrix(call, m, columns, b, both);
  if (is_square) lapack(call, "gesv", {n, columns, a.data, a.leading, pivots, both.data, both.leading, info});
  if (!is_square) gels(call, 'N', m, n, columns, a, both, info);
  copy_matrix(call, n, columns, both, x);
}

// potrf and potri.
void cholesky(Call& call, const char* name) {
  const char uplo = call.letter('u');
  const int n = call.integer();
  const Matrix a = read_matrix(call, n);
  read_workspace(call, n);
  lapack(call, name, {uplo, n, a.data, a.leading, read_info(call)});
}

void potrf_batched(Call& call) {
  const char uplo = call.letter('u');
  const int n = call.integer();
  const Batch a(call, n);
  int* infos = call.infos();
  for (int i = 0, batch = call.integer(); i < batch; ++i) {
    lapack(call, "potrf", {uplo, n, a[i].data, a[i].leading, info_of(infos, i)});
    // A planted fault: cuSOLVER may overwrite the other triangle, but rocSOLVER may not.
    if (std::getenv("STAND_IN_SPOILS") != nullptr && uplo == 'U' && n > 1)
      std::memset(a[i].data + call.element_bytes(), 0, call.element_bytes());
  }
}

void potrs(Call& call) {
  const char uplo = call.letter('u');
  const int n = call.integer();
  const int columns = call.integer();
  const Matrix a = read_matrix(call, n);
  const Matrix b = read_matrix(call, n);
  lapack(call, "potrs", {uplo, n, columns, a.data, a.leading, b.data, b.leading, read_info(call)});
}

// Unlike cuSOLVER's, it takes any number of columns and writes an info for each member.
void potrs_batched(Call& call) {
  const char uplo = call.letter('u');
  const int n = call.integer();
  const int columns = call.integer();
  const Batch a(call, n);
  const Batch b(call, n);
  int* infos = call.infos();
  for (int i = 0, batch = call.integer(); i < batch; ++i)
    lapack(call, "potrs", {uplo, n, columns, a[i].data, a[i].leading, b[i].data, b[i].leading, info_of(infos, i)});
}

void sytrf(Call& call) {
  const char uplo = call.letter('u');
  const int n = call.integer();
  const Matrix a = read_matrix(call, n);
  int* pivots = call.infos();
  read_workspace(call, n, elements_since_7);
  lapack(call, "sytf2", {uplo, n, a.data, a.leading, pivots, read_info(call)});
}

void geqrf(Call& call) {
  const int m = call.integer();
  const int n = call.integer();
  const Matrix a = read_matrix(call, m);
  char* tau = call.device();
  read_workspace(call, n);
  geqrf(call, m, n, a, tau, read_info(call));
}

// A routine that takes what LAPACK's does, and then a workspace and an info. The letters are those of query(), and (q)
// is the side that stands for gebrd's Q or P.
void like_lapack(Call& call, const char* real, const char* complex, std::string_view signature) {
  std::vector<Argument> arguments;
  int n = 0;
  int largest = 0;
  for (const char kind : signature.substr(0, signature.find('L'))) {
    if (kind == 'D') {
      arguments.emplace_back(call.device());
    } else if (kind == 'i' || kind == 'n') {
      largest = std::max(largest, arguments.emplace_back(call.integer()).number);
      if (kind == 'n') n = arguments.back().number;
    } else {
      arguments.emplace_back(call.letter(kind));
    }
  }
  read_workspace(call, n, elements_since_7);
  Scratch work(largest, largest);
  arguments.insert(arguments.end(), {work.data(), work.size, read_info(call)});
  lapack(call, call.is_complex() ? complex : real, arguments);
}

void gebrd(Call& call) {
  const int m = call.integer();
  const int n = call.integer();
  const Matrix a = read_matrix(call, m);
  const std::array vectors{call.device(), call.device(), call.device(), call.device()};
  read_workspace(call, n);
  Scratch work(m, n);
  lapack(call, "gebrd",
         {m, n, a.data, a.leading, vectors[0], vectors[1], vectors[2], vectors[3], work.data(), work.size,
          read_info(call)});
}

// The stand-in computes with netlib, whose gesvd and geev hang or stop on Inf and NaN.
void require_finite(const Call& call, int rows, int columns, Matrix a) {
  for (int j = 0; j < columns; ++j) {
    for (size_t at = 0; at < rows * call.element_bytes(); at += call.real_bytes())
      require(std::isfinite(call.real_at(a.data + j * a.leading * call.element_bytes() + at)), "A must be finite");
  }
}

void gesvd(Call& call) {
  const auto left = static_cast<char>(call.integer());
  const auto right = static_cast<char>(call.integer());
  const int m = call.integer();
  const int n = call.integer();
  const Matrix a = read_matrix(call, m);
  char* values = call.device();
  const Matrix u = read_matrix(call, left == 'A' || left == 'S' ? m : 1);
  const Matrix v = read_matrix(call, right == 'A' ? n : right == 'S' ? std::min(m, n) : 1);
  read_workspace(call, n, elements_since_7);
  char* off_diagonal = call.device();
  require(
      off_diagonal == nullptr || is_device_memory(off_diagonal, std::max(std::min(m, n) - 1, 0) * call.real_bytes()),
      "rwork needs min(m, n) - 1 reals");
  Scratch work(m + n, m + n);
  Scratch real_work(m, n);
  std::vector<Argument> arguments{left,   right,     m,      n,         a.data,      a.leading, values,
                                  u.data, u.leading, v.data, v.leading, work.data(), work.size};
  if (call.is_complex()) arguments.emplace_back(real_work.data());
  arguments.emplace_back(read_info(call));
  require_finite(call, m, n, a);
  lapack(call, "gesvd", arguments);
}

int set_sweeps(void* settings, int sweeps) {
  static_cast<Handle*>(settings)->most_sweeps = sweeps;
  return 0;
}

int read_sweeps(Call& call) {
  const auto* settings = reinterpret_cast<const Handle*>(call.host());
  require(settings != nullptr, "Jacobi's method needs its settings");
  return settings->most_sweeps;
}

char* member_of(char* first, int member, int elements, size_t element_bytes) {
  return first + static_cast<size_t>(member) * elements * element_bytes;
}

// It gives V, where LAPACK gives the adjoint.
void gesvdj(Call& call, bool is_batch) {
  const bool has_vectors = call.letter('e') == 'V';
  const bool is_thin = !is_batch && call.integer() != 0;
  const int m = call.integer();
  const int n = call.integer();
  const Matrix a = read_matrix(call, m);
  char* values = call.device();
  const Matrix u = read_matrix(call, m);
  const Matrix v = read_matrix(call, n);
  read_workspace(call, n, elements_since_7);
  int* infos = call.infos();
  read_sweeps(call);
  const char job = !has_vectors ? 'N' : is_thin ? 'S' : 'A';
  const size_t size = call.element_bytes();
  const int count = is_thin ? std::min(m, n) : n;
  for (int member = 0, batch = is_batch ? call.integer() : 1; member < batch; ++member) {
    Scratch adjoint(n, n);
    Scratch work(m + n, m + n);
    Scratch real_work(m, n);
    const Matrix own{member_of(a.data, member, a.leading * n, size), a.leading};
    std::vector<Argument> arguments{job,
                                    job,
                                    m,
                                    n,
                                    own.data,
                                    own.leading,
                                    member_of(values, member, std::min(m, n), call.real_bytes()),
                                    member_of(u.data, member, u.leading * m, size),
                                    u.leading,
                                    adjoint.data(),
                                    n + 1,
                                    work.data(),
                                    work.size};
    if (call.is_complex()) arguments.emplace_back(real_work.data());
    arguments.emplace_back(info_of(infos, member));
    require_finite(call, m, n, own);
    lapack(call, "gesvd", arguments);
    for (int j = 0; j < count && has_vectors; ++j) {
      char* column = member_of(v.data, member * n + j, v.leading, size);
      lapack(call, "copy", {n, static_cast<char*>(adjoint.data()) + j * size, n + 1, column, 1});
      if (call.is_complex()) lapack(call, "lacgv", {n, column, 1});
    }
  }
}

void syevj_batched(Call& call) {
  const char vectors = call.letter('e');
  const char uplo = call.letter('u');
  const int n = call.integer();
  const Matrix a = read_matrix(call, n);
  char* values = call.device();
  read_workspace(call, n, elements_since_7);
  int* infos = call.infos();
  read_sweeps(call);
  Scratch work(n, n);
  Scratch real_work(n, 1);
  for (int member = 0, batch = call.integer(); member < batch; ++member) {
    std::vector<Argument> arguments{vectors,     uplo,
                                    n,           member_of(a.data, member, a.leading * n, call.element_bytes()),
                                    a.leading,   member_of(values, member, n, call.real_bytes()),
                                    work.data(), work.size};
    if (call.is_complex()) arguments.emplace_back(real_work.data());
    arguments.emplace_back(info_of(infos, member));
    lapack(call, call.is_complex() ? "heev" : "syev", arguments);
  }
}

// syevdx and sygvdx. All the values are found, and the chosen ones are moved to the front.
void chosen_eigenvalues(Call& call, bool has_b) {
  std::vector<Argument> arguments;
  if (has_b) arguments.emplace_back(call.letter('t'));
  const char vectors = call.letter('e');
  const char range = call.letter('r');
  const char uplo = call.letter('u');
  const int n = call.integer();
  const Matrix a = read_matrix(call, n);
  arguments.insert(arguments.end(), {vectors, uplo, n, a.data, a.leading});
  if (has_b) {
    const Matrix b = read_matrix(call, n);
    arguments.insert(arguments.end(), {b.data, b.leading});
  }
  const std::array bounds{call.real(), call.real()};
  const std::array indices{call.integer(), call.integer()};
  int& count = *reinterpret_cast<int*>(call.host());
  char* values = call.device();
  read_workspace(call, n, elements_since_7);
  Scratch work(n, n);
  Scratch real_work(n, 1);
  arguments.insert(arguments.end(), {values, work.data(), work.size});
  if (call.is_complex()) arguments.emplace_back(real_work.data());
  arguments.emplace_back(read_info(call));
  lapack(call, call.is_complex() ? (has_b ? "hegv" : "heev") : (has_b ? "sygv" : "syev"), arguments);
  count = 0;
  const size_t real = call.real_bytes();
  const size_t column = a.leading * call.element_bytes();
  for (int i = 0; i < n; ++i) {
    const double value = call.real_at(values + i * real);
    if (range == 'V' && !(value > bounds[0] && value <= bounds[1])) continue;
    if (range == 'I' && (i + 1 < indices[0] || i + 1 > indices[1])) continue;
    std::memmove(values + count * real, values + i * real, real);
    std::memmove(a.data + count++ * column, a.data + i * column, n * call.element_bytes());
  }
}

// syevd, syevj, sygvd and sygvj, all by the QR algorithm.
void eigenvalues(Call& call, bool has_b, bool is_jacobi) {
  std::vector<Argument> arguments;
  if (has_b) arguments.emplace_back(call.letter('t'));
  const char vectors = call.letter('e');
  const char uplo = call.letter('u');
  const int n = call.integer();
  const Matrix a = read_matrix(call, n);
  arguments.insert(arguments.end(), {vectors, uplo, n, a.data, a.leading});
  if (has_b) {
    const Matrix b = read_matrix(call, n);
    arguments.insert(arguments.end(), {b.data, b.leading});
  }
  Scratch work(n, n);
  Scratch real_work(n, 1);
  arguments.insert(arguments.end(), {call.device(), work.data(), work.size});
  if (call.is_complex()) arguments.emplace_back(real_work.data());
  read_workspace(call, n, elements_since_7);
  int* info = read_info(call);
  arguments.emplace_back(info);
  if (is_jacobi && read_sweeps(call) == 1) {  // too few for any matrix that the tests give it
    *info = 1;
    return;
  }
  lapack(call, call.is_complex() ? (has_b ? "hegv" : "heev") : (has_b ? "sygv" : "syev"), arguments);
  // Of these, rocSOLVER lets only syevd destroy all of A.
  for (int j = 0; j < n && vectors == 'N' && !has_b && !is_jacobi; ++j)
    std::memset(a.data + j * a.leading * call.element_bytes(), 0x55, n * call.element_bytes());
}

}  // namespace

void query(Call& call, std::string_view signature, Counts counts) {
  size_t needed = 0;
  for (const char kind : signature) {
    switch (kind) {
      case 'i': call.integer(); break;
      case 'w': call.wide(); break;
      case 'n': needed = workspace_bytes(call.integer()); break;
      case 'N': needed = workspace_bytes(call.wide()); break;
      case 'D': call.device(); break;
      case 'R': call.real(); break;
      case 'h': require(call.host() != nullptr, "the settings must not be null"); break;
      case 'T': call.data_type(); break;
      case 'L': *reinterpret_cast<int*>(call.host()) = static_cast<int>(needed / unit_of(call, counts)); break;
      case 'B':
      case 'H': *reinterpret_cast<size_t*>(call.host()) = needed; break;
      default: call.letter(kind);
    }
  }
}

void larft(Call& call) {
  call.host();
  const char direct = call.letter('f');
  const char storev = call.letter('v');
  const int n = read_wide(call);
  const int k = read_wide(call);
  const Matrix v = read_typed_matrix(call);
  call.data_type();
  char* tau = call.device();
  const Matrix t = read_typed_matrix(call);
  call.data_type();
  read_both_workspaces(call, n);
  lapack(call, "larft", {direct, storev, n, k, v.data, v.leading, tau, t.data, t.leading});
}

void trtri(Call& call) {
  const char uplo = call.letter('u');
  const char diag = call.letter('d');
  const int n = read_wide(call);
  const Matrix a = read_typed_matrix(call);
  read_both_workspaces(call, n);
  lapack(call, "trtri", {uplo, diag, n, a.data, a.leading, read_info(call)});
}

void geev(Call& call) {
  call.host();
  require(call.letter('e') == 'N', "geev computes no left vectors");
  const char vectors = call.letter('e');
  const int n = read_wide(call);
  const Matrix a = read_typed_matrix(call);
  call.data_type();
  char* values = call.device();
  const Matrix left = read_typed_matrix(call);
  const Matrix right = read_typed_matrix(call);
  call.data_type();
  read_both_workspaces(call, n);
  Scratch work(n, n);
  Scratch real_work(n, 1);
  std::vector<Argument> arguments{'N', vectors, n, a.data, a.leading, values};
  if (!call.is_complex()) arguments.emplace_back(values + n * call.element_bytes());
  arguments.insert(arguments.end(), {left.data, left.leading, right.data, right.leading, work.data(), work.size});
  if (call.is_complex()) arguments.emplace_back(real_work.data());
  arguments.emplace_back(read_info(call));
  require_finite(call, n, n, a);
  lapack(call, "geev", arguments);
}

EXPORTED int hipsolverDnCreate(void** handle) { return create(handle); }
EXPORTED int hipsolverDnDestroy(void* handle) { return destroy(handle); }
EXPORTED int hipsolverDnCreateSyevjInfo(void** settings) { return create(settings); }
EXPORTED int hipsolverDnDestroySyevjInfo(void* settings) { return destroy(settings); }
EXPORTED int hipsolverDnCreateGesvdjInfo(void** settings) { return create(settings); }
EXPORTED int hipsolverDnDestroyGesvdjInfo(void* settings) { return destroy(settings); }
EXPORTED int hipsolverDnXsyevjSetMaxSweeps(void* settings, int sweeps) { return set_sweeps(settings, sweeps); }
EXPORTED int hipsolverDnXgesvdjSetMaxSweeps(void* settings, int sweeps) { return set_sweeps(settings, sweeps); }
EXPORTED int hipsolverDnXsyevjSetTolerance(void* /*settings*/, double /*tolerance*/) { return 0; }
EXPORTED int hipsolverDnXgesvdjSetTolerance(void* /*settings*/, double /*tolerance*/) { return 0; }

// A routine and its bufferSize. After `body` come the arguments of query().
#define SIZED(entries, name, body, ...) \
  entries(hipsolverDn, name, body) entries(hipsolverDn, name##_bufferSize, query(call, __VA_ARGS__))
#define DOUBLED_ENTRIES(prefix, name, ...)  \
  ENTRY(prefix##SS##name, 's', __VA_ARGS__) \
  ENTRY(prefix##DD##name, 'd', __VA_ARGS__) \
  ENTRY(prefix##CC##name, 'c', __VA_ARGS__) ENTRY(prefix##ZZ##name, 'z', __VA_ARGS__)
#define RENAMED(real, complex, body, signature)                \
  SIZED(REAL_ENTRIES, real, body, signature, elements_since_7) \
  SIZED(COMPLEX_ENTRIES, complex, body, signature, elements_since_7)
#define LIKE_LAPACK(real, complex, signature) \
  RENAMED(real, complex, like_lapack(call, #real, #complex, signature), signature)

// clang-format off
ENTRIES(hipsolverDn, getrs, getrs(call))
ENTRIES(hipsolverDn, potrs, potrs(call))
ENTRIES(hipsolverDn, potrfBatched, potrf_batched(call))
ENTRIES(hipsolverDn, potrsBatched, potrs_batched(call))
SIZED(ENTRIES, getrf, getrf(call), "inDiL")
SIZED(ENTRIES, potrf, cholesky(call, "potrf"), "unDiL")
SIZED(ENTRIES, potri, cholesky(call, "potri"), "unDiL")
SIZED(ENTRIES, geqrf, geqrf(call), "inDiL")
SIZED(ENTRIES, gebrd, gebrd(call), "inL")
SIZED(ENTRIES, sytrf, sytrf(call), "nDiL", elements_since_7)
SIZED(ENTRIES, gesvd, gesvd(call), "inL", elements_since_7)
SIZED(DOUBLED_ENTRIES, gesv, solve(call, true), "niDiDDiDiDB")
SIZED(DOUBLED_ENTRIES, gels, solve(call, false), "iniDiDiDiDB")
LIKE_LAPACK(orgqr, ungqr, "iniDiDL")
LIKE_LAPACK(orgbr, ungbr, "qiniDiDL")
LIKE_LAPACK(orgtr, ungtr, "unDiDL")
LIKE_LAPACK(ormqr, unmqr, "loiniDiDDiL")
LIKE_LAPACK(ormtr, unmtr, "luoinDiDDiL")
LIKE_LAPACK(sytrd, hetrd, "unDiDDDL")
SIZED(ENTRIES, gesvdj, gesvdj(call, false), "eiinDiDDiDiLh", elements_since_7)
SIZED(ENTRIES, gesvdjBatched, gesvdj(call, true), "einDiDDiDiLhi", elements_since_7)
RENAMED(syevjBatched, heevjBatched, syevj_batched(call), "eunDiDLhi")
RENAMED(syevdx, heevdx, chosen_eigenvalues(call, false), "erunDiRRiihDL")
RENAMED(sygvdx, hegvdx, chosen_eigenvalues(call, true), "terunDiDiRRiihDL")
RENAMED(syevd, heevd, eigenvalues(call, false, false), "eunDiDL")
RENAMED(syevj, heevj, eigenvalues(call, false, true), "eunDiDLh")
RENAMED(sygvd, hegvd, eigenvalues(call, true, false), "teunDiDiDL")
RENAMED(sygvj, hegvj, eigenvalues(call, true, true), "teunDiDiDLh")
// clang-format on

}  // namespace stand_in
