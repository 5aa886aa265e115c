#include <fmt/format.h>

#include "base/usage_error.hpp"
#include "formats/arrays/array.hpp"
#include "support/program.hpp"

namespace ksweep::test {
namespace {

Array array_from(const std::string& bytes) {
  const Folder folder;
  folder.write("matrix", bytes);
  return read_array(folder / "matrix");
}

std::string npy_file(const std::string& header, const std::string& data) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + data;
}

TEST_CASE("a matrix reads the same however it was saved") {
  const std::vector<Scalar> expected{1.5, -2, 3000.5, 0, 0.25, 6};
  for (const std::string text :
       {"1.5,-2,3000.5\n0,0.25,6", "\uFEFF1.5, -2, 3000.5,\r\n0, .25, 6,\r\n,,,\r\n",
        "sep=;\nMy matrix;;\n1,5;-2;3.000,5\n0;0,25;6\n", "1,5\t-2\t3000,5\n0\t0,25\t6\n",
        "\"1.5\",\"-2\",\"3,000.5\"\n\"0\",\"0.25\",\"6\"\n",
        "# from savetxt\n1.5e+00 -2.0e+00 3.0005e+03\n0.0e+00 2.5e-01 6.0e+00\n",
        "   0.15D+01  -0.2D+01   0.30005D+04\n   0.0D+00   0.25D+00   0.6D+01\n",
        ",0,1,2\n0,1.5,-2.0,3000.5\n1,0.0,0.25,6.0\n", "0,1,2\n1.5,-2.0,3000.5\n0.0,0.25,6.0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,3000.5\n\"2\",0,0.25,6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 -2 3000.5\n\"2\" 0 0.25 6\n", "[1.5 -2 3000.5; 0 0.25 6]",
        "[[1.5, -2, 3000.5],\n [0, 0.25, 6]]\n",
        "%%MatrixMarket matrix array real general\n% by columns\n2 3\n1.5\n0\n-2\n0.25\n3000.5\n6\n",
        ("%%MatrixMarket MATRIX Coordinate Real General\r\n\r\n2 3 6\r\n1 1 1\r\n1 1 .5\r\n1 2 -2\r\n1 3 3000.5\r\n"
         "2 2 0.25\r\n2 3 6\r\n")}) {
    CAPTURE(text);
    const Array array = array_from(text);
    CHECK(array.extents == std::vector<int64_t>{2, 3});
    CHECK(array.values == expected);
  }
  CHECK(array_from(npy_of({{2, 3}, expected}, element_type(KSWEEP_TYPE_C32))).values == expected);
  CHECK(array_from("0,1\n1,0\n").values == std::vector<Scalar>{0, 1, 1, 0});
}

TEST_CASE("complex numbers, symmetry and NumPy's other layouts") {
  for (const char* text : {"1+2i,3-4i", " (1+2j)  (3-4j)", "1.0 + 2.0im\t3.0 - 4.0im", "1 + 2i   3 - 4i"})
    CHECK(array_from(text).values == std::vector<Scalar>{{1, 2}, {3, -4}});
  const std::string banner = "%%MatrixMarket matrix ";
  CHECK(array_from(banner + "coordinate complex hermitian\n2 2 1\n2 1 1 2\n").values ==
        std::vector<Scalar>{0, {1, -2}, {1, 2}, 0});
  CHECK(array_from(banner + "array integer skew-symmetric\n2 2\n5\n").values == std::vector<Scalar>{0, -5, 5, 0});
  CHECK(array_from(banner + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n").values ==
        std::vector<Scalar>{1, 1, 1, 0});
  const auto by_columns = npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
                                   std::string("\0\1\0\2\0\3\0\4\0\5\xFF\xFA", 12));
  CHECK(array_from(by_columns).values == std::vector<Scalar>{1, 3, 5, 2, 4, -6});
}

TEST_CASE("a file that is damaged or ambiguous is refused, with the place") {
  const std::string sparse = "%%MatrixMarket matrix coordinate real ";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "it has no numbers"},
           {"1,2\n3\n4,5\n", ":2: this row has 1 cell, but line 1 has 2"},
           {"1,x\n3,4\n", ":1: cell 2, 'x', is not a number"},
           {"1,,3\n4,5,6\n", "cell 2 is empty"},
           {"#DIV/0!,2\n3,4\n", "is not a number"},
           {"(2.5),1\n3,4\n", "is not a number"},
           {"\"1,234\",2\n3,4\n", "thousands"},
           {"1e999\n2\n", "is not a number"},
           {sparse + "general\n2 2 2\n1 1 1\n", "the file ends"},
           {sparse + "general\n2 2 1\n0 1 1\n", ":3: the row 0 is not from 1 to 2"},
           {sparse + "general\n2 2 1\n1 1 1\n2 2 1\n", "more entries"},
           {sparse + "symmetric\n2 2 2\n2 1 1\n1 2 1\n", "only one triangle"},
           {sparse + "general\n1000000 1000000 0\n", "too large"},
           {npy_file("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", "x"), "astype"},
           {npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }", "12345678"),
            "ends after 1 of its 2 elements"},
           {"\x93NUMPY\1", "ends within its header"},
           {"PK\3\4", ".npz"}}) {
    CHECK_THROWS_WITH_AS(array_from(text), doctest::Contains(message.c_str()), UsageError);
  }
}

}  // namespace
}  // namespace ksweep::test
