/* A library that another one calls. For a length of 3, it has a fault of the kind that only a sanitizer sees. */
#include <limits.h>
#include <stdlib.h>

void part(int length) {
#ifdef OVERFLOWS
  volatile int most = INT_MAX - 2;
  most += length == 3 ? length : 0;
#endif
#ifdef OVERREADS
  volatile char* scratch = calloc(3, 1);
  if (length == 3) scratch[0] = scratch[length];
  free((void*)scratch);
#endif
  (void)length;
}
