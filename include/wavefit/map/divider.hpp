#pragma once

#include "wavefit/map/detail/portable.hpp"

namespace wavefit {
namespace detail {

WAVEFIT_HOST_DEVICE inline void trap() {
#ifdef __CUDA_ARCH__
    __trap();
#else
    __builtin_trap();
#endif
}

template <class T> struct Doubled;
template <> struct Doubled<uint32_t> {
    using Type = uint64_t;
};
template <> struct Doubled<uint64_t> {
    using Type = Uint128;
};

} // namespace detail

/// A divisor prepared on the host, so that `n / d` and `n % d` cost a multiplication and a shift.
/// Exact for every dividend and divisor of `T`, which is `uint32_t` or `uint64_t`.
/// Method: Granlund and Montgomery's rounded-up multiplier, one bit wider than `T`.
template <class T> class Divider {
    using Wide = typename detail::Doubled<T>::Type;
    static constexpr uint32_t bits = sizeof(T) * 8;

  public:
    /// Takes any integer type. A value below 1, or beyond `T`, stops the program: device code
    /// cannot throw.
    template <class Integer, class = detail::IfInteger<Integer>>
    WAVEFIT_HOST_DEVICE constexpr explicit Divider(Integer value)
        : divisor_(static_cast<T>(value)) {
        const T divisor = divisor_;
        if (value < 1 || static_cast<uint64_t>(value) != divisor) {
            detail::trap();
        }
        if (divisor != 1) {
            shift_ = 64 - static_cast<uint32_t>(__builtin_clzll(static_cast<T>(divisor - 1)));
            multiplier_ = static_cast<T>((((Wide{1} << shift_) - divisor) << bits) / divisor + 1);
        }
    }

    [[nodiscard]] WAVEFIT_HOST_DEVICE constexpr T divisor() const { return divisor_; }

    friend WAVEFIT_HOST_DEVICE constexpr T operator/(T dividend, Divider d) {
        return static_cast<T>((((Wide{dividend} * d.multiplier_) >> bits) + dividend) >> d.shift_);
    }
    friend WAVEFIT_HOST_DEVICE constexpr T operator%(T dividend, Divider d) {
        return dividend - dividend / d * d.divisor_;
    }

    /// Any other dividend would be narrowed, or lose its sign, unseen.
    template <class Other> friend T operator/(Other, Divider) = delete;
    template <class Other> friend T operator%(Other, Divider) = delete;

  private:
    T multiplier_ = 0;
    T divisor_;
    uint32_t shift_ = 0;
};

using Divider32 = Divider<uint32_t>;
using Divider64 = Divider<uint64_t>;

} // namespace wavefit
