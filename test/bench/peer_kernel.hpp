#pragma once

#include "wavefit/map/tile_map.hpp"

namespace wavefit::bench {

using PeerKernel = void (*)(TileMap, float*);
PeerKernel peer_kernel();

} // namespace wavefit::bench
