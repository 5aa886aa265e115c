#!/usr/bin/env bash
# Installs, on Debian or Ubuntu, the missing packages of the named groups: build, plugins, test, lint.
set -euo pipefail

packages_of() {
  case $1 in
    build)
      echo g++ cmake ninja-build pkg-config libboost-filesystem-dev libcli11-dev libdw-dev libeigen3-dev libffi-dev libfmt-dev \
        libpugixml-dev libsimdjson-dev libtomlplusplus-dev libxxhash-dev \
        libyaml-cpp-dev nlohmann-json3-dev libopenblas0-pthread
      ;;
    plugins)
      echo ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libclblast1 libamdhip64-dev libamd-comgr-dev libhiprtc-builtins5 \
        python3-dev libdlpack-dev
      ;;
    test)
      echo make doctest-dev librapidcheck-dev libblas3 liblapack3 libblas64-3 libblis4-openmp libopenblas-dev liblapacke-dev libclblast-dev oclgrind procps bsdutils \
        gdb libopenblas0-serial libopenblas64-0-pthread python3-numpy python3-pytest python3-pandas python3-scipy valgrind libdnnl-dev libfftw3-dev \
        openmpi-bin python3 python3-selenium chromium chromium-driver
      ;;
    lint)
      echo git clang-format clang-tidy shellcheck eslint node-js-yaml node-typescript flake8 mypy
      ;;
    *)
      echo "install.sh: unknown group '$1'" >&2
      exit 2
      ;;
  esac
}

if ! command -v apt-get >/dev/null; then
  for group in "$@"; do echo "This is not Debian or Ubuntu. Install the equivalents of: $(packages_of "$group")"; done
  exit 0
fi

missing=()
for group in "$@"; do
  names=$(packages_of "$group")
  for package in $names; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
echo "Installing what is missing: ${missing[*]}"
"${as_root[@]}" apt-get update -qq

# An older release may lack a package. The build leaves out the plugin that needs it, and a test says that it skipped.
available=()
for package in "${missing[@]}"; do
  if [[ $(LC_ALL=C apt-cache policy "$package") == *Candidate:\ [0-9]* ]]; then
    available+=("$package")
  else
    echo "This system has no package $package; going on without it."
  fi
done
((${#available[@]} == 0)) || "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${available[@]}"
