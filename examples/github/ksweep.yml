# Copy this to .github/workflows/ in a library's repository. It fails on any fault that the baseline does not expect.
#
# Set the repository variable KSWEEP_REPOSITORY to the git URL of ksweep, and adapt LIBRARY and the step that builds it.
# Make the baseline once, and commit it:
#
#   ksweep sweep -b cpu_blas:library=build/libmyblas.so --write-baseline ksweep-baseline.toml
#
# Runners differ in their processors, so remove the baseline's `kernels` and `device` lines.
name: ksweep
on: [push, pull_request]
permissions:
  contents: read

env:
  LIBRARY: build/libmyblas.so

jobs:
  sweep:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4

      - name: Build the library
        run: cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel

      - name: Build ksweep
        env:
          REPOSITORY: ${{ vars.KSWEEP_REPOSITORY }}
        run: |
          git clone --depth 1 "$REPOSITORY" "$RUNNER_TEMP/ksweep"
          "$RUNNER_TEMP/ksweep/scripts/install.sh" build
          "$RUNNER_TEMP/ksweep/scripts/build.sh"
          echo "$RUNNER_TEMP/ksweep/build/bin" >>"$GITHUB_PATH"

      - name: Sweep
        run: |
          ksweep sweep -b "cpu_blas:library=$LIBRARY" --baseline ksweep-baseline.toml --out summary.md --out report.html

      - name: Summarise
        if: ${{ !cancelled() }}
        run: cat summary.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ksweep-report
          path: report.html
