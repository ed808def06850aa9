#!/usr/bin/env bash
# Builds the image and runs CTest in it on this machine's GPUs, or runs the command given.
# ROCM_VERSION and GPU_TARGETS, if set, become build arguments.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ! -e /dev/kfd ]]; then
    echo "there is no /dev/kfd: load the amdgpu driver, or use ./dev test without a GPU" >&2
    exit 2
fi
docker build -f docker/Dockerfile -t wavefit --build-arg ROCM_VERSION --build-arg GPU_TARGETS .

# The image's user is not root, so it joins the groups that own the device nodes.
mapfile -t groups < <(stat -c '--group-add=%g' /dev/kfd /dev/dri/renderD* | sort -u)
docker run --rm --device /dev/kfd --device /dev/dri "${groups[@]}" wavefit "$@"
