#include "bench/peer_kernel.hpp"
#include "wavefit/hip/loops.hpp"

#include <hip/hip_runtime.h>

namespace wavefit::bench {

__global__ void twice(TileMap map, float* values) {
    hip::for_each_element(map, [&](Point at) { values[at.x] *= 2; });
}

PeerKernel peer_kernel() { return twice; }

} // namespace wavefit::bench
