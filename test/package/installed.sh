#!/usr/bin/env bash
# Installs, moves the prefix, and builds the outside project against it, by CMake and by pkg-config.
# installed.sh BUILD_DIR CXX [HIPCC GPU_TARGET]
set -euo pipefail
build=$1 cxx=$2 hipcc=${3:-} target=${4:-}
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix first >/dev/null
mv first moved
moved/bin/wavefit plan --device mi300x --extent 1000 | grep -q '^grid  *4x1x1'
if grep -rIF -e "$build" -e "$(dirname "$here")" moved; then
    echo "the installed files name the checkout" >&2
    exit 1
fi

outside=(cmake -S "$here" -G Ninja -DWAVEFIT_FROM=package -DCMAKE_PREFIX_PATH="$scratch/moved")
if [[ -z $hipcc ]]; then
    "${outside[@]}" -B out -DCMAKE_CXX_COMPILER="$cxx"
else
    "${outside[@]}" -B out -DCMAKE_CXX_COMPILER="$hipcc" -DKERNELS=hipcc -DGPU_TARGETS="$target" -DAMDGPU_TARGETS="$target"
fi
cmake --build out
out/plans
[[ -z $hipcc ]] || moved/bin/wavefit inspect out/launches --device "$target" --filter 'mark(wavefit::TileMap'

libdir=$(dirname "$(dirname "$(find "$scratch/moved" -name wavefit.pc)")")
read -ra flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs wavefit)
"$cxx" -std=c++17 "$here/plans.cpp" "${flags[@]}" -Wl,-rpath,"$libdir" -o by_pkg_config
./by_pkg_config
