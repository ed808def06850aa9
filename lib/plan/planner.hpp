#pragma once

#include "wavefit/plan/plan.hpp"

namespace wavefit::detail {

/// Fills `decided` and returns true, or adds to `found` why there is no launch.
bool decide(Decisions& decided, Violations& found, const Device& device, const Kernel& kernel,
            const Request& request);

} // namespace wavefit::detail
