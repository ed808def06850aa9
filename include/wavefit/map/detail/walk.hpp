// From a number to a place in a box, by XCD remap and tile order.
#pragma once

#include "wavefit/map/detail/walk_dividers.hpp"
#include "wavefit/map/shape.hpp"

namespace wavefit::detail {

/// The bits of a map's mode.
namespace mode {
inline constexpr uint32_t direct = 1; ///< A workgroup's id is its one tile.
inline constexpr uint32_t wide = 2;   ///< Counts need 64 bits.
inline constexpr uint32_t clustered = 4;
inline constexpr uint32_t batched = 8; ///< More than one z plane.
inline constexpr uint32_t snake = 16;
inline constexpr uint32_t narrow_on_y = 32; ///< Bands run along x.
inline constexpr uint32_t elaborate = batched | snake;
} // namespace mode

/// A non-empty box, cut into bands.
struct Bands {
    uint64_t across; ///< The box on the axis that the bands divide.
    uint64_t length; ///< The box along a band.
    uint64_t planes;
    uint64_t width; ///< Of a full band; 1 to `across`.
    uint32_t xcds;  ///< 1 for no remap.
};

template <class Count, class Divisor> class Walk {
  public:
    WAVEFIT_HOST_DEVICE constexpr explicit Walk(const Bands& bands)
        : xcds_(bands.xcds),
          per_xcd_(cast(bands.across * bands.length * bands.planes) / bands.xcds),
          longer_xcds_(cast(bands.across * bands.length * bands.planes) - per_xcd_ * bands.xcds),
          band_(cast(bands.width * bands.length)), width_(cast(bands.width)),
          last_band_(cast(bands.across - 1) / width_),
          last_width_(cast(bands.across - last_band_ * bands.width)), length_(cast(bands.length)),
          plane_(bands.planes == 1 ? 1 : cast(bands.across * bands.length)) {}

    /// `number` is below the box's count.
    [[nodiscard]] WAVEFIT_HOST_DEVICE constexpr Triple<Count> place_of(Count number,
                                                                       uint32_t modes) const {
        // The second copy of the decode has no branch left in it.
        if (sizeof(Count) > sizeof(uint32_t) || (modes & mode::elaborate) != 0) {
            return decode(number, modes);
        }
        return decode(number, modes & ~mode::elaborate);
    }

    /// The inverse of `place_of`.
    [[nodiscard]] WAVEFIT_HOST_DEVICE constexpr uint64_t number_of(const TileIndex& place,
                                                                   uint32_t modes) const {
        const bool swap = (modes & mode::narrow_on_y) != 0;
        const uint64_t across = swap ? place.y : place.x;
        const uint64_t band = across / width_.divisor();
        const uint64_t width = band == last_band_ ? last_width_.divisor() : width_.divisor();
        uint64_t line = swap ? place.x : place.y;
        uint64_t lane = across % width_.divisor();
        if ((modes & mode::snake) != 0) {
            line = (band & 1) != 0 ? length_ - 1 - line : line;
            lane = (line & 1) != 0 ? width - 1 - lane : lane;
        }
        const uint64_t step =
            place.z * plane_.divisor() + band * band_.divisor() + line * width + lane;
        const uint64_t long_run = uint64_t{per_xcd_} + 1;
        if (step < longer_xcds_ * long_run) {
            return step % long_run * xcds_.divisor() + step / long_run;
        }
        const uint64_t rest = step - longer_xcds_ * long_run;
        return rest % per_xcd_ * xcds_.divisor() + longer_xcds_ + rest / per_xcd_;
    }

  private:
    static WAVEFIT_HOST_DEVICE constexpr Count cast(uint64_t count) {
        return static_cast<Count>(count);
    }

    [[nodiscard]] WAVEFIT_HOST_DEVICE constexpr Triple<Count> decode(Count number,
                                                                     uint32_t modes) const {
        // Workgroups are dealt round the XCDs, so this gives each XCD one unbroken run.
        const Count turn = number / xcds_;
        const auto xcd = static_cast<uint32_t>(number - turn * xcds_.divisor());
        Count rest = xcd * per_xcd_ + smaller(xcd, static_cast<uint32_t>(longer_xcds_)) + turn;

        Count z = 0;
        if ((modes & mode::batched) != 0) {
            z = rest / plane_;
            rest -= z * plane_.divisor();
        }
        const Count band = rest / band_;
        rest -= band * band_.divisor();
        const Divisor full = width_;
        const Divisor last = last_width_;
        const Divisor width = band == last_band_ ? last : full;
        Count line = rest / width;
        Count lane = rest - line * width.divisor();
        if ((modes & mode::snake) != 0) {
            lane = (line & 1) != 0 ? width.divisor() - 1 - lane : lane;
            line = (band & 1) != 0 ? length_ - 1 - line : line;
        }
        const Count across = band * full.divisor() + lane;
        const bool swap = (modes & mode::narrow_on_y) != 0;
        return {swap ? line : across, swap ? across : line, z};
    }

    // In the order of use, so that the loads merge.
    Divisor xcds_;
    Count per_xcd_;
    Count longer_xcds_; ///< The first so many XCDs get one more.
    Divisor band_;
    Divisor width_;
    Count last_band_;
    Divisor last_width_;
    Count length_;
    Divisor plane_;
};

using NarrowWalk = Walk<uint32_t, NarrowDivider>;
using WideWalk = Walk<uint64_t, WideDivider>;

} // namespace wavefit::detail
