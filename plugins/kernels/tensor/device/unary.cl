// Each kernel comes in two variants. The one that knows only the linear operators unrolls its loops over elements.

#if IS_LINEAR
#define unary linear
#define FOR_ELEMENTS(index, count) UNROLLED for (int index = 0; index < (count); ++index)
#else
#define FOR_ELEMENTS(index, count) NOT_UNROLLED for (int index = 0; index < (count); ++index)
CALLED_FUNCTION Real unary(int op, Real x) {
  switch (op) { NONLINEAR_CASES }
  return linear(op, x);
}
#endif
