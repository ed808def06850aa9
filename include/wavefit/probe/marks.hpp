#pragma once

#include "wavefit/hip/loops.hpp"

namespace wavefit::probe {

/// Records visits to the elements of an extent. `coverage` makes it; pass it on by value.
struct Marks {
    /// Two bits for each element: seen, and seen again.
    static constexpr uint32_t elements_per_word = 16;

#ifdef __HIP__
    WAVEFIT_DEVICE void visit(const Point& at) const {
        const uint64_t x = static_cast<uint64_t>(at.x) - static_cast<uint64_t>(origin.x);
        const uint64_t y = static_cast<uint64_t>(at.y) - static_cast<uint64_t>(origin.y);
        const uint64_t z = static_cast<uint64_t>(at.z) - static_cast<uint64_t>(origin.z);
        if (x >= extent.x || y >= extent.y || z >= extent.z) {
            __hip_atomic_fetch_add(strays, uint64_t{1}, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
            return;
        }
        const uint64_t element = x + extent.x * (y + extent.y * z);
        uint32_t* word = words + element / elements_per_word;
        const uint32_t seen = 1U << (2 * (element % elements_per_word));
        if ((__hip_atomic_fetch_or(word, seen, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) &
             seen) != 0) {
            __hip_atomic_fetch_or(word, seen << 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
        }
    }
#endif

    // Not for users: only `visit` and `coverage` know this layout.
    uint32_t* words;
    uint64_t* strays;
    Shape extent;
    Point origin;
};

} // namespace wavefit::probe
