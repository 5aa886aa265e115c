#!/usr/bin/env bash
# Builds the fuzzers with clang, and runs each for SECONDS (300). Usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(values case_text geniepim)

CC=clang CXX=clang++ cmake --preset default -B build-fuzz --log-level=WARNING -DKSWEEP_BUILD_FUZZERS=ON
cmake --build build-fuzz --parallel "${KSWEEP_BUILD_JOBS:-$(nproc)}" --target "${targets[@]/#/fuzz_}"

# seed TARGET TEXT... adds an input for each text, in which printf's escapes are expanded.
seed() {
  mkdir -p "build-fuzz/corpus/$1"
  for text in "${@:2}"; do printf '%b' "$text" >"build-fuzz/corpus/$1/seed-$(cksum <<<"$text" | cut -d' ' -f1)"; done
}
# The first byte picks the kind of value.
seed values '\x0015,16,64:512:64,16:4096:x2' '\x001:' '\x010.1:0.3:0.1' '\x021-2i,-0.5,1e3+i' '\x03ROW,column' '\x044,5,6' \
  '\x05transA is t or c' '\x05K % 4 = 1' '\x05M > N' '\x05lda is padded' '\x05M * N >= 64'
mapfile -t cases < <(sed -n 's/^case = "\(.*\)"$/\1/p' configs/baselines/*.toml)
seed case_text "${cases[@]}" '\xef\xbb\xbf--function gemm --M=1,2 --batch 3 --alpha "1-2i" # a comment\r\n-f sdot -N 3' \
  "--function contraction --modes 'abk,kc->abc' --extents a=2,b=3,c=4,k=5 --stridesA 1,2,-6" '--function dgetrf --M 4 --N 3'
models='model,H,I,heads,lengths,batches,prompts,tokens\nsmall,64,256,4,1/8,1/2,16,4\n'
seed geniepim "$models" "$(<configs/pim/layers.in)" "$models\f$(<configs/pim/stock.in)" \
  "$(<configs/pim/layers.in)\f$(<configs/pim/stock.in)"

for target in "${targets[@]}"; do
  "build-fuzz/bin/fuzz_$target" "build-fuzz/corpus/$target" -max_total_time="$seconds" -timeout=60 -print_funcs=0 \
    -artifact_prefix=build-fuzz/ -print_final_stats=1 -verbosity=0
done
