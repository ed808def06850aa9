#pragma once

#include "wavefit/map/shape.hpp"

namespace wavefit {

struct Fraction {
    uint32_t numerator = 0;
    uint32_t denominator = 1;
};

} // namespace wavefit
