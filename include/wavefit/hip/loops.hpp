// The loops of a kernel that takes a map. They use compiler builtins only, so hipRTC needs no more
// than this file and map/.
#pragma once

#include "wavefit/map/tile_map.hpp"

#ifdef __HIP__

#define WAVEFIT_DEVICE __attribute__((device)) __attribute__((always_inline)) inline

namespace wavefit::hip {
namespace detail {

WAVEFIT_DEVICE Uint3 workgroup_id() {
    return {__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
            __builtin_amdgcn_workgroup_id_z()};
}

WAVEFIT_DEVICE void workgroup_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

} // namespace detail

/// Calls `body(Tile)` in every work-item for each tile of this workgroup: none, one or many.
/// A workgroup barrier separates the tiles, so LDS can be reused. `return` ends one tile.
template <class Body> WAVEFIT_DEVICE void for_each_tile(const TileMap& map, Body&& body) {
    map.for_each_tile(detail::workgroup_id(), body, [] { detail::workgroup_barrier(); });
}

/// Calls `body(Point)` once for each element of `tile`, shared out over the workgroup.
/// Work-items make different numbers of calls, so `body` must hold no barrier.
template <class Body> WAVEFIT_DEVICE void for_each_element(const Tile& tile, Body&& body) {
    const Uint3 first{__builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
                      __builtin_amdgcn_workitem_id_z()};
    if (first.x >= tile.size.x || first.y >= tile.size.y) {
        return;
    }
    // One loop and not three: each divergent loop holds scalar registers for its lane mask.
    for (Uint3 at = first; at.z < tile.size.z;) {
        body(Point{tile.begin.x + at.x, tile.begin.y + at.y, tile.begin.z + at.z});
        at.x += __builtin_amdgcn_workgroup_size_x();
        if (at.x >= tile.size.x) {
            at.x = first.x;
            at.y += __builtin_amdgcn_workgroup_size_y();
        }
        if (at.y >= tile.size.y) {
            at.y = first.y;
            at.z += __builtin_amdgcn_workgroup_size_z();
        }
    }
}

/// The same for all tiles of this workgroup.
template <class Body> WAVEFIT_DEVICE void for_each_element(const TileMap& map, Body&& body) {
    map.for_each_tile(
        detail::workgroup_id(), [&](const Tile& tile) { for_each_element(tile, body); }, [] {});
}

/// Calls `body(Round)` equally often in every workgroup of the launch, with or without a tile, so
/// `body` may hold grid and cluster barriers. A workgroup barrier separates the rounds.
template <class Body> WAVEFIT_DEVICE void for_each_round(const TileMap& map, Body&& body) {
    map.for_each_round(detail::workgroup_id(), body, [] { detail::workgroup_barrier(); });
}

/// Waits for the whole cluster and orders memory across it. On a GPU without clusters, where a
/// cluster is one workgroup, it is a workgroup barrier.
WAVEFIT_DEVICE void cluster_barrier() {
#if defined(__gfx1250__) || defined(__gfx1251__)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "cluster");
    __builtin_amdgcn_s_cluster_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "cluster");
#else
    detail::workgroup_barrier();
#endif
}

} // namespace wavefit::hip

#endif
