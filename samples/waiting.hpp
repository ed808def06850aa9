#pragma once

#include <hip/hip_runtime.h>

namespace sample {

/// Waits until `*counter` reaches `wanted`. A wait that runs out sets `*gave_up`, which ends all
/// others, so a mistake costs a wrong result and never a hung GPU.
__device__ inline void wait_until(unsigned* counter, unsigned wanted, unsigned* gave_up) {
    constexpr unsigned most_polls = 200'000;
    for (unsigned polls = 0;
         __hip_atomic_load(counter, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT) < wanted; ++polls) {
        if (polls == most_polls ||
            __hip_atomic_load(gave_up, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) != 0) {
            atomicExch(gave_up, 1U);
            return;
        }
        __builtin_amdgcn_s_sleep(127);
    }
}

/// Publishes this work-item's writes, and adds one to `*counter`.
__device__ inline void signal(unsigned* counter) {
    __hip_atomic_fetch_add(counter, 1U, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}

} // namespace sample
