#pragma once

#include "hip/runtime.hpp"

namespace wavefit::hip::detail {

/// Makes a checked launch, unless HIP would lose its cluster.
Violations enqueue(const LaunchCall& call);

} // namespace wavefit::hip::detail
