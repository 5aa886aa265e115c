/* A library that small_blas needs. Only `add_in_single` is ever to be called. */
#include <stdlib.h>

float add_in_single(float sum, float term) { return sum + term; }

void dpotrf_(void) { abort(); }
void dtrsm_(void) { abort(); }
void dgemm_(void) { abort(); }
