#!/usr/bin/env bash
# Builds the outside project with the sources as a subproject: subproject.sh CXX
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake -S "$here" -B "$scratch" -G Ninja -DWAVEFIT_FROM="$here/../.." -DCMAKE_CXX_COMPILER="$1"
cmake --build "$scratch"
"$scratch/plans"
