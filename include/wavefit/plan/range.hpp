#pragma once

#include "wavefit/map/shape.hpp"

namespace wavefit {

struct Range {
    uint64_t begin = 0;
    uint64_t end = 0; ///< Exclusive.

    [[nodiscard]] constexpr uint64_t size() const { return end - begin; }
};

} // namespace wavefit
