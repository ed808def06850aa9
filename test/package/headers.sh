#!/usr/bin/env bash
# Compiles each public header of one layer alone, and checks that the layer includes none above it.
# headers.sh LAYER CXX [FLAGS...]
set -euo pipefail
layer=$1
shift
cd "$(dirname "$0")/../.."

declare -A may_use=([map]='map' [model]='map|model' [plan]='map|model|plan' [io]='map|model|plan|io'
    [hip]='map|model|plan|hip' [probe]='map|model|plan|io|hip|probe')
if grep -rsP "#include \"(?!(wavefit/)?(${may_use[$layer]})/)" "include/wavefit/$layer" "lib/$layer"; then
    echo "$layer/ includes a layer above it" >&2
    exit 1
fi

mapfile -t headers < <(find "include/wavefit/$layer" -name '*.hpp')
[[ $layer != plan ]] || headers+=(include/wavefit/wavefit.hpp)
[[ $layer != hip ]] || headers+=(include/wavefit/hip.hpp)
for standard in 17 20; do
    for header in "${headers[@]}"; do
        echo "#include <${header#include/}>" |
            "$@" -std=c++$standard -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -Iinclude -fsyntax-only -x c++ -
    done
done
