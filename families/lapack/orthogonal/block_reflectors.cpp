// Routines whose Q is a list of blocks I - V T Vᴴ. The triangles T stand side by side, and each is `block` wide.
#include <algorithm>
#include <cmath>

#include "families/lapack/inputs/dense.hpp"
#include "families/lapack/inputs/structured.hpp"
#include "families/lapack/orthogonal/stored_reflectors.hpp"

namespace ksweep::lapack {
namespace {

// The product of the maps, in a loop, as there may be thousands.
LinearMap product_in_turn(int64_t order, std::vector<LinearMap> maps) {
  return {order, order, [maps = std::move(maps)](WideVector vector, bool is_adjoint) {
            for (size_t step = 0; step < maps.size(); ++step)
              vector = maps[is_adjoint ? step : maps.size() - 1 - step].apply(std::move(vector), is_adjoint);
            return vector;
          }};
}

LinearMap block_reflectors(const Matrix& v, const Matrix& triangles, int64_t block) {
  std::vector<LinearMap> blocks;
  for (int64_t first = 0; first < v.columns(); first += block) {
    const int64_t width = std::min(block, v.columns() - first);
    const LinearMap columns = v.block(0, first, v.rows(), width);
    blocks.push_back(identity(v.rows()) - columns * triangles.block(0, first, width, width).upper() * adjoint(columns));
  }
  return product_in_turn(v.rows(), std::move(blocks));
}

// With NaN below each triangle.
Matrix block_triangles(const Matrix& v, const Matrix& tau, int64_t block) {
  Matrix triangles(block, v.columns(), not_a_number());
  for (int64_t first = 0; first < v.columns(); first += block) {
    const int64_t width = std::min(block, v.columns() - first);
    const Matrix t = block_triangle(v.block(first, first, v.rows() - first, width), tau.block(first, 0, width, 1));
    for (int64_t j = 0; j < width; ++j) triangles.set_block(0, first + j, t.block(0, j, j + 1, 1));
  }
  return triangles;
}

Matrix one_above_other(const Matrix& top, const Matrix& bottom) {
  Matrix both(top.rows() + bottom.rows(), top.columns());
  both.set_block(0, 0, top);
  both.set_block(top.rows(), 0, bottom);
  return both;
}

Matrix under_identity(const Matrix& pentagon) {
  return one_above_other(Matrix(pentagon.columns(), pentagon.columns()).unit_lower(), pentagon);
}

void check_block_qr(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix stored = judge.output("A");
  const Matrix v = stored.corner(stored.rows(), stored.diagonal_length()).unit_lower();
  check_qr(judge, block_reflectors(v, judge.partial_output("T"), call["block"]), judge.input("A"), stored.upper());
}

void put_block_reflectors(const Arguments& call, Inputs& in) {
  const Reflectors made = random_reflectors(unscaled(in), call["order"], call["K"]);
  in.put("V", made.columns);
  in.put("T", block_triangles(made.columns.unit_lower(), made.tau, call["block"]));
}

void check_applied_blocks(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  check_multiplied(call, judge, block_reflectors(judge.input("V").unit_lower(), judge.input("T"), call["block"]),
                   judge.input("C"), judge.output("C"));
}

void check_pentagonal_qr(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const Matrix v = judge.output("B");
  const LinearMap q = v.rows() == 0 ? identity(v.columns())
                                    : block_reflectors(under_identity(v), judge.partial_output("T"), call["block"]);
  check_qr(judge, q, one_above_other(judge.input("A"), judge.input("B")),
           one_above_other(judge.output("A"), Matrix(v.rows(), v.columns())));
}

// What lies under the identity, of which the last `trapezoid` rows are upper trapezoidal. Without rows, Q is I.
Reflectors pentagonal_reflectors(const Recipe& recipe, int64_t rows, int64_t count, int64_t trapezoid) {
  Reflectors made{Matrix(rows, count), Matrix(count, 1)};
  for (int64_t j = 0; j < count && rows > 0; ++j) {
    double squares = 1;
    for (int64_t i = 0; i < std::min(rows, rows - trapezoid + j + 1); ++i) {
      const Scalar value = made.columns(i, j) =
          recipe.number() * recipe.factor() / std::sqrt(static_cast<double>(rows));
      squares += value.real() * value.real() + value.imag() * value.imag();
    }
    made.tau[j] = random_tau(recipe, squares);
  }
  return made;
}

void put_pentagonal_reflectors(const Arguments& call, Inputs& in) {
  const ReflectorForm form = reflector_form(call);
  const Reflectors made = pentagonal_reflectors(unscaled(in), call["order"], call["K"], call["L"]);
  in.put("V", form.from_columns(made.columns));
  in.put("T", form.in_order(block_triangles(under_identity(made.columns), made.tau, call["block"])));
}

// A meets the identity, and B the pentagon. So in the backward form, B comes first.
void check_applied_pentagon(const Arguments& call, Judge& judge) {
  if (judge.has("info")) judge.require_info(0);
  const ReflectorForm form = reflector_form(call);
  const auto joined = [&](const Matrix& a, const Matrix& b) {
    if (call["side"] == 'L') return one_above_other(form.in_order(a), form.in_order(b));
    return one_above_other(form.in_order(a).transposed(), form.in_order(b).transposed()).transposed();
  };
  const LinearMap q = block_reflectors(under_identity(form.to_columns(judge.input("V"))),
                                       form.in_order(judge.input("T")), call["block"]);
  check_multiplied(call, judge, q, joined(judge.input("A"), judge.input("B")),
                   joined(judge.output("A"), judge.output("B")));
}

// A tall matrix is factored in parts. The first has mb rows. Each further one has mb - N, and acts on the top N too.
void put_tall_reflectors(const Arguments& call, Inputs& in) {
  const int64_t m = call["M"];
  const int64_t n = call["N"];
  const int64_t block = call["block"];
  const Reflectors top = random_reflectors(in, std::min(m, call["mb"]), n);
  Matrix stored(m, n);
  Matrix triangles(block, n * call["parts"]);
  stored.set_block(0, 0, top.columns);
  triangles.set_block(0, 0, block_triangles(top.columns.unit_lower(), top.tau, block));
  for (int64_t part = 1, first = call["mb"]; first < m; ++part, first += call["mb"] - n) {
    const Reflectors made = pentagonal_reflectors(in, std::min(m - first, call["mb"] - n), n, 0);
    stored.set_block(first, 0, made.columns);
    triangles.set_block(0, part * n, block_triangles(under_identity(made.columns), made.tau, block));
  }
  in.put("A", stored);
  in.put("T", triangles);
}

// `map` acts on the first `top` elements, and those from `first` on.
LinearMap on_top_and_part(const LinearMap& map, int64_t order, int64_t top, int64_t first) {
  return {order, order, [=](WideVector vector, bool is_adjoint) {
            WideVector part(vector.begin(), vector.begin() + top);
            part.insert(part.end(), vector.begin() + first, vector.begin() + first + map.rows() - top);
            part = map.apply(std::move(part), is_adjoint);
            std::copy_n(part.begin(), top, vector.begin());
            std::copy(part.begin() + top, part.end(), vector.begin() + first);
            return vector;
          }};
}

void check_formed_tall_q(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const int64_t m = call["M"];
  const int64_t n = call["N"];
  const int64_t block = call["block"];
  const Matrix stored = judge.input("A");
  const Matrix triangles = judge.input("T");
  std::vector<LinearMap> parts{on_top_and_part(
      block_reflectors(stored.corner(std::min(m, call["mb"]), n).unit_lower(), triangles, block), m, 0, 0)};
  for (int64_t first = call["mb"]; first < m; first += call["mb"] - n) {
    const Matrix v = under_identity(stored.block(first, 0, std::min(m - first, call["mb"] - n), n));
    const Matrix t = triangles.block(0, std::ssize(parts) * n, block, n);
    parts.push_back(on_top_and_part(block_reflectors(v, t, block), m, n, first));
  }
  judge.small("Q - Q(1) ... Q(k)", judge.output("A") - product_in_turn(m, std::move(parts)) * padded(identity(n), m, n),
              m, 1);
}

// How geqr and gelq store Q is up to the library, so only the triangle can be read.
void check_triangle_alone(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const ReflectorForm form = reflector_form(call);
  const Matrix a = form.to_columns(judge.input("A"));
  const LinearMap r = form.to_columns(judge.output("A")).upper();
  judge.small(form.by_rows ? "L L^H - A A^H" : "R^H R - A^H A", adjoint(r) * r - adjoint(a) * a, a.rows(),
              2 * judge.scale(a) * judge.scale(a.transposed()));
}

// For the same reason, Q is known only from A = Q R. If Y is Qᴴ X, then Rᴴ Y is Aᴴ X, and Yᴴ Y is Xᴴ X.
void check_applied_unknown_q(const Arguments& call, Judge& judge) {
  judge.require_info(0);
  const ReflectorForm form = reflector_form(call);
  const Matrix a = form.to_columns(judge.original("A"));
  const Matrix r = form.to_columns(judge.input("A")).upper();
  const bool is_left = call["side"] == 'L';
  Matrix x = is_left ? judge.input("C") : judge.input("C").adjoint();
  Matrix y = is_left ? judge.output("C") : judge.output("C").adjoint();
  const bool applies_adjoint = ((call["trans"] != 'N') == is_left) != form.by_rows;
  if (!applies_adjoint) std::swap(x, y);
  judge.small("R^H Q^H C - A^H C", adjoint(r) * y - adjoint(a) * x, a.rows(),
              2 * judge.scale(a.transposed()) * judge.scale(x));
  judge.small("C^H Q Q^H C - C^H C", adjoint(y) * y - adjoint(x) * x, a.rows(),
              2 * judge.scale(x.transposed()) * judge.scale(x));
}

const Attached<InputSet> block_reflector_inputs{{"block_reflectors", put_block_reflectors},
                                                {"pentagonal_reflectors", put_pentagonal_reflectors},
                                                {"tall_reflectors", put_tall_reflectors}};
const Attached<Residual> block_reflector_checks{{"block_qr", check_block_qr, linear_threshold},
                                                {"applied_blocks", check_applied_blocks, linear_threshold},
                                                {"pentagonal_qr", check_pentagonal_qr, linear_threshold},
                                                {"applied_pentagon", check_applied_pentagon, linear_threshold},
                                                {"formed_tall_q", check_formed_tall_q, linear_threshold},
                                                {"triangle_alone", check_triangle_alone, linear_threshold},
                                                {"applied_unknown_q", check_applied_unknown_q, linear_threshold}};

}  // namespace
}  // namespace ksweep::lapack
