#pragma once

#include "wavefit/hip/detail/api.hpp"
#include "wavefit/map/shape.hpp"

namespace wavefit::probe {

struct Membership {
    bool supported = false; ///< False if this device or this HIP cannot launch the cluster.
    uint64_t workgroups = 0;
    /// Those whose cluster, and place in it, the hardware reports as the map has them.
    uint64_t in_place = 0;
};

/// Launches a small padded grid in clusters of this shape.
[[nodiscard]] Membership membership(hipStream_t stream, const Shape& cluster);

} // namespace wavefit::probe
