// The build is for any x86-64 processor. A function that is marked with this is also compiled for AVX2 and AVX-512,
// with all that it calls inlined, and the loader picks the form that the processor can run. It is for loops over every
// element. Their results stay the same, since the build forbids contraction into FMA.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)  // clang cannot do this for templates
#define KSWEEP_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), gnu::flatten]]
#else
#define KSWEEP_VECTORISED
#endif
