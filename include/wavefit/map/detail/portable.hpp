// What map/ needs in order to compile on the host, under HIP, hipRTC and nvcc.
#pragma once

#ifndef __HIPCC_RTC__
#include <cstdint>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define WAVEFIT_HOST_DEVICE                                                                        \
    __attribute__((host)) __attribute__((device)) __attribute__((always_inline))
#else
#define WAVEFIT_HOST_DEVICE
#endif

namespace wavefit {

#ifdef __HIPCC_RTC__ // hipRTC has no standard library.
using int32_t = __INT32_TYPE__;
using int64_t = __INT64_TYPE__;
using uint32_t = __UINT32_TYPE__;
using uint64_t = __UINT64_TYPE__;
#else
using std::int32_t;
using std::int64_t;
using std::uint32_t;
using std::uint64_t;
#endif

namespace detail {

__extension__ using Uint128 = unsigned __int128;

inline constexpr uint32_t max_uint32 = 0xFFFF'FFFFU;

/// Well formed for integer types only.
template <class T> using IfInteger = decltype(T{} % 1);

/// Well formed for `dim3` and its like, without including HIP.
template <class T> using IfDim3 = decltype(static_cast<uint32_t T::*>(&T::z));

template <class T> WAVEFIT_HOST_DEVICE constexpr T smaller(T a, T b) { return b < a ? b : a; }

template <class T> WAVEFIT_HOST_DEVICE constexpr T ceil_div(T a, T b) {
    return a / b + (a % b != 0 ? 1 : 0);
}

/// The same for the host's hot paths, where a 64-bit division takes up to 90 cycles.
WAVEFIT_HOST_DEVICE constexpr uint64_t quick_ceil_div(uint64_t a, uint64_t b) {
    if (b == 1) {
        return a;
    }
    if ((b & (b - 1)) == 0) {
        return (a >> (63 - __builtin_clzll(b))) + ((a & (b - 1)) != 0 ? 1 : 0);
    }
    return (a | b) <= max_uint32 ? ceil_div(static_cast<uint32_t>(a), static_cast<uint32_t>(b))
                                 : ceil_div(a, b);
}

// Unoptimised code keeps the zero in private memory, from which no scalar register can be loaded.
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGCN__) && defined(__OPTIMIZE__)
WAVEFIT_HOST_DEVICE inline uint32_t scalar_register_zero() {
    uint32_t zero = 0;
    asm volatile("" : "+s"(zero));
    return zero;
}
#else
WAVEFIT_HOST_DEVICE constexpr uint32_t scalar_register_zero() { return 0; }
#endif

/// A zero that the AMD GPU compiler cannot see through or move out of a loop.
WAVEFIT_HOST_DEVICE constexpr uint32_t opaque_zero() {
    return __builtin_is_constant_evaluated() ? 0 : scalar_register_zero();
}

WAVEFIT_HOST_DEVICE constexpr uint32_t multiply_high(uint32_t a, uint32_t b) {
    return static_cast<uint32_t>((uint64_t{a} * b) >> 32);
}

} // namespace detail
} // namespace wavefit
