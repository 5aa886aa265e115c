#!/usr/bin/env bash
# Unpacks Debian's aarch64 builds of ksweep's dependencies, and of two BLAS libraries, into a folder. It keeps its own
# package lists, so it needs no root and changes nothing on the system.
set -euo pipefail
(($# == 1)) || { echo "usage: arm-sysroot.sh FOLDER" >&2; exit 2; }

mkdir -p "$1"/apt/{lists,archives}/partial
root=$(realpath "$1")
touch "$root/apt/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true
  -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$root/apt" -o "Dir::State::status=$root/apt/status"
  -o "Dir::Cache=$root/apt")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends -y libc6-dev libboost-filesystem-dev libcli11-dev libdw-dev \
  libeigen3-dev libffi-dev libfmt-dev libpugixml-dev libsimdjson-dev \
  libtomlplusplus-dev libxxhash-dev libyaml-cpp-dev nlohmann-json3-dev libblas3 libopenblas0-pthread
for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done

# An absolute link would lead out of the folder.
find "$root" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
  ln -sfnr "$root$(readlink "$link")" "$link"
done
