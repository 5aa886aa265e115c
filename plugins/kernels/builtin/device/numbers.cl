// Arithmetic is in Numbers, each of PARTS Reals. Operands are stored as Input and Output, which may be narrower.

typedef REAL Real;

#if PARTS == 2
typedef struct {
  Real re, im;
} Number;

FUNCTION Number number(Real re, Real im) {
  const Number made = {re, im};
  return made;
}
FUNCTION Real part_of(Number a, int part) { return part == 0 ? a.re : a.im; }
FUNCTION Number conjugate(Number a) { return number(a.re, -a.im); }
FUNCTION Number plus(Number a, Number b) { return number(a.re + b.re, a.im + b.im); }
FUNCTION Number minus(Number a, Number b) { return number(a.re - b.re, a.im - b.im); }
FUNCTION Number times(Number a, Number b) { return number(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
// A real factor must not turn one part's Inf into the other part's NaN.
FUNCTION Number scaled(Number factor, Number a) {
  return factor.im == 0 ? number(factor.re * a.re, factor.re * a.im) : times(factor, a);
}
// Smith's method, which never squares the divisor and so does not overflow.
FUNCTION Number divided(Number a, Number b) {
  if (fabs(b.re) < fabs(b.im)) {
    a = number(a.im, -a.re);
    b = number(b.im, -b.re);
  }
  const Real ratio = b.im / b.re;
  const Real size = b.re + b.im * ratio;
  return number((a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size);
}
#else
typedef Real Number;

FUNCTION Number number(Real re, Real im) { return re; }
FUNCTION Real part_of(Number a, int part) { return a; }
FUNCTION Number conjugate(Number a) { return a; }
FUNCTION Number plus(Number a, Number b) { return a + b; }
FUNCTION Number minus(Number a, Number b) { return a - b; }
FUNCTION Number times(Number a, Number b) { return a * b; }
FUNCTION Number scaled(Number factor, Number a) { return factor * a; }
FUNCTION Number divided(Number a, Number b) { return a / b; }
#endif

typedef Number stored_number;
#define load_number(from) (*(from))
#define store_number(to, value) (*(to) = (value))

typedef signed char stored_i8;
#define load_i8(from) ((Real)*(from))

typedef unsigned short stored_f16;
#define load_f16 READ_HALF
#define store_f16 WRITE_HALF

// The upper half of a float, rounded to nearest even.
typedef unsigned short stored_bf16;
#define load_bf16(from) as_float((unsigned)*(from) << 16)
FUNCTION void store_bf16(GLOBAL stored_bf16* to, float value) {
  const unsigned bits = as_uint(value);
  *to = (stored_bf16)(value != value ? 0x7FC0u : (bits + 0x7FFFu + (bits >> 16 & 1u)) >> 16);
}

typedef JOIN(stored_, INPUT) Input;
typedef JOIN(stored_, OUTPUT) Output;
#define load_input JOIN(load_, INPUT)
#define load_output JOIN(load_, OUTPUT)
#define store_output JOIN(store_, OUTPUT)

// The parameters that pass a scalar, and its value.
#define SCALAR(name) Real name##_re, Real name##_im
#define PASS_SCALAR(name) name##_re, name##_im
#define VALUE(name) number(name##_re, name##_im)
#define IS_ZERO(name) (name##_re == 0 && name##_im == 0)
