#!/usr/bin/env bash
# Condensed rows per CPU second of `ksweep geniepim` on nine models and 192 machines, and at ten million rows.
# Usage: bench/pim/rows.sh [GENIEPIM_CHECKOUT]
# With a checkout of AMD GeniePIM, that runs on the same files and the ratio is shown. Needs GNU time.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
ksweep=${KSWEEP:-$root/build/bin/ksweep}
upstream=${1:+$(cd "$1" && pwd)}
least_ratio=400
most_megabytes=100

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p Inputs/Configs Inputs/LLMs Outputs # where GeniePIM looks

# 192 machines.
sed -E -e 's/^(CHANNEL_PER_STACK_LIST)=.*/\1=4,8,16/' \
  -e 's/^(BANKS_PER_PIM_UNIT_LIST|PIM_ALU_PER_PIM_UNIT_LIST)=.*/\1=1,2/' \
  -e 's/^(OPERAND_SIZE_LIST)=.*/\1=4,8/' \
  -e 's/^(BLOCK_SIZE_LIST)=.*/\1=1,32/' \
  -e 's/^(PIM_TILE_SHAPE_DEGREE_LIST)=.*/\1=-1,16/' \
  -e 's/^(PIM_TILE_ORDER_DEGREE_LIST)=.*/\1=0,4/' "$root/configs/pim/stock.in" >Inputs/Configs/bench.in

# The sizes of the OPT models, without attention: 108 rows for each machine.
write_nine_models() {
  echo model,H,I,heads,lengths,batches,prompts,tokens
  for model in 768:12 1024:16 2048:32 2560:32 4096:32 5120:40 7168:56 9216:72 12288:96; do
    echo "H${model%:*},${model%:*},$((4 * ${model%:*})),${model#*:},1,1/2/4,x,x"
  done
} >Inputs/LLMs/bench.in

# 36 + 18 * TOKENS rows for each machine.
write_models() {
  printf '%s\n' model,H,I,heads,lengths,batches,prompts,tokens "small,768,3072,12,1,1/2/4,512,$1" \
    "medium,4096,16384,32,1,1/2/4,512,$1" "large,12288,49152,96,1,1/2/4,512,$1" >Inputs/LLMs/bench.in
}

# Prints the CPU seconds of a command with its children, and the peak kilobytes of the largest process.
measure() {
  command time -o usage -f '%U %S %M' "$@" >log 2>&1 || { cat log >&2 && return 1; }
  awk '{ print $1 + $2, $3 }' usage
}

study=("$ksweep" geniepim --config_input_file Inputs/Configs/bench.in --gemm_gen_mode models
  --gemm_gen_input Inputs/LLMs/bench.in --output_file ours.csv)

rows_in() { echo $(($(wc -l <"$1") - 1)); }
report() { awk -v name="$1" -v rows="$2" -v seconds="$3" 'BEGIN { printf "%-9s %9d rows in %7.4f CPU s: %8d rows/s\n", name, rows, seconds, rows / seconds }'; }

status=0
write_nine_models
# One run is too short for the clock. The second line of `times` leaves out the shell's own time.
runs=100
ours=$(
  for ((i = 0; i < runs; ++i)); do "${study[@]}" >log 2>&1 || { cat log >&2 && exit 1; }; done
  times >usage
  awk -F '[ms ]' -v runs=$runs 'NR == 2 { print (60 * ($1 + $4) + $2 + $5) / runs }' usage
)
report ksweep "$(rows_in ours.csv)" "$ours"
if [[ -n $upstream ]]; then
  theirs=$(measure python3 -B "$upstream/run_geniepim_core.py" --config_input_file=bench.in --gemm_gen_mode=models \
    --gemm_gen_input=bench.in --output_file=theirs.csv | cut -d' ' -f1)
  report GeniePIM "$(rows_in Outputs/theirs.csv)" "$theirs"
  [[ $(rows_in Outputs/theirs.csv) == "$(rows_in ours.csv)" ]] || status=1
  awk -v ours="$ours" -v theirs="$theirs" -v least=$least_ratio \
    'BEGIN { printf "ratio     %.0f (target: %d)\n", theirs / ours, least; exit theirs / ours < least }' || status=1
fi

write_models 2892
usage=$(measure "${study[@]}")
report ksweep "$(rows_in ours.csv)" "${usage% *}"
megabytes=$((2 * ${usage#* } / 1000 + 1)) # the host and one worker
echo "memory    under $megabytes MB (target: $most_megabytes)"
((megabytes <= most_megabytes)) || status=1
exit $status
