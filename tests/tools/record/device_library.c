// Functions with the names of cuBLAS's and hipBLAS's. Each gives back what shows that its arguments arrived.
#define EXPORTED __attribute__((visibility("default")))
#define TEN(x) \
  long x##0, long x##1, long x##2, long x##3, long x##4, long x##5, long x##6, long x##7, long x##8, long x##9
#define SUM(x) (x##0 + x##1 + x##2 + x##3 + x##4 + x##5 + x##6 + x##7 + x##8 + x##9)

EXPORTED int cublasCreate_v2(void) { return 7; }
EXPORTED int cublasDgetrfBatched(void) { return 8; }
EXPORTED long cublasGemmStridedBatchedEx(TEN(a), TEN(b), TEN(c)) { return SUM(a) + 2 * SUM(b) + 3 * SUM(c); }
EXPORTED double hipblasDdot(double x, int n, float y) { return x * n + y; }
EXPORTED int hipblasSetStream(void) { return 9; }
