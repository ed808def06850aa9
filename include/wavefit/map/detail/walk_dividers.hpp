// Two dividers that stay on AMD's scalar unit with every supported compiler.
#pragma once

#include "wavefit/map/detail/portable.hpp"

namespace wavefit::detail {

/// For dividends below 2^32-1, with 32-bit operations only.
/// Method: Robison's choice between a multiplier rounded up, and one rounded down with an
/// increment.
class NarrowDivider {
  public:
    WAVEFIT_HOST_DEVICE constexpr explicit NarrowDivider(uint32_t divisor) : divisor_(divisor) {
        const uint32_t shift = 31 - static_cast<uint32_t>(__builtin_clz(divisor));
        shift_ = shift;
        if (divisor == 1U << shift) {
            return;
        }
        const uint64_t scale = uint64_t{1} << (32 + shift);
        // Faster than a 64-bit division, and at most one too high.
        multiplier_ = static_cast<uint32_t>(static_cast<double>(1U << shift) * 0x1p32 / divisor);
        multiplier_ -= uint64_t{multiplier_} * divisor > scale ? 1 : 0;
        const uint64_t remainder = scale - uint64_t{multiplier_} * divisor;
        if (divisor - remainder <= 1U << shift) {
            ++multiplier_;
            increment_ = 0;
        }
    }

    [[nodiscard]] WAVEFIT_HOST_DEVICE constexpr uint32_t divisor() const { return divisor_; }

    friend WAVEFIT_HOST_DEVICE constexpr uint32_t operator/(uint32_t dividend, NarrowDivider d) {
        return multiply_high(dividend + d.increment_, d.multiplier_) >> d.shift_;
    }

  private:
    uint32_t multiplier_ = max_uint32;
    uint32_t divisor_;
    uint32_t increment_ = 1;
    uint32_t shift_ = 0;
};

/// For operands below 2^63, by shift and subtract. The compiler's own 64-bit division is faster,
/// but would cost every kernel vector registers.
class WideDivider {
  public:
    WAVEFIT_HOST_DEVICE constexpr explicit WideDivider(uint64_t divisor) : divisor_(divisor) {}

    [[nodiscard]] WAVEFIT_HOST_DEVICE constexpr uint64_t divisor() const { return divisor_; }

    friend WAVEFIT_HOST_DEVICE constexpr uint64_t operator/(uint64_t dividend, WideDivider d) {
        if (d.divisor_ == 1) {
            return dividend;
        }

        uint64_t quotient = 0;
        uint64_t part = d.divisor_
                        << (__builtin_clzll(d.divisor_) - __builtin_clzll(dividend | d.divisor_));
        for (;; part >>= 1) {
            // Seen as a sign test, this would become a 64-bit `<`, which is a vector instruction.
            const uint64_t borrow = (dividend - part) >> (63 - opaque_zero());
            dividend -= part & (borrow - 1);
            quotient = quotient << 1 | (borrow ^ 1);
            if (part == d.divisor_) {
                break;
            }
        }
        return quotient;
    }

  private:
    uint64_t divisor_;
};

} // namespace wavefit::detail
