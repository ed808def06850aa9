#include "plan/auto_order.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace wavefit::detail {
namespace {

/// A plane of blocks, seen from one choice of band axis.
struct BandedPlane {
    double across;
    double length;
    double lane_cost; ///< Of one more distinct block across a band.
    double line_cost; ///< Of one more distinct block along it.
    double round;     ///< Blocks in flight under one L2.

    /// The expected cost of the rounds that one band holds, times `round`.
    [[nodiscard]] double band_cost(double width) const {
        return length * (width * width * lane_cost +
                         std::min(width * length, round + width - 1) * line_cost);
    }

    /// The round at a turn spans the next band too, but the two halves share their lines.
    [[nodiscard]] double turn_cost(double next_width, double lines) const {
        return round * std::max(0.0, next_width * lane_cost - 0.3 * lines * line_cost);
    }

    [[nodiscard]] double cost(double width) const {
        const auto full_bands = static_cast<double>(static_cast<int64_t>(across / width));
        const double rest = across - full_bands * width;
        const double lines = std::min(length, round / width);
        const double ragged = rest == 0 ? 0 : band_cost(rest) + turn_cost(rest, lines);
        return full_bands * band_cost(width) + (full_bands - 1) * turn_cost(width, lines) + ragged;
    }
};

} // namespace

Order best_snake(const Device& device, const Layout& layout) {
    const Shape blocks = cover(layout.tiles, layout.cluster);
    const Shape block = times(layout.tile, layout.cluster);
    const double in_flight =
        std::min(static_cast<double>(device.cus) / static_cast<double>(layout.cluster.count()),
                 static_cast<double>(blocks.count()));
    const double round = std::max(1.0, in_flight / l2_caches(device));

    Order best;
    double best_cost = std::numeric_limits<double>::infinity();
    for (const int axis : {1, 0}) {
        const BandedPlane plane{
            static_cast<double>(blocks[axis]), static_cast<double>(blocks[1 - axis]),
            static_cast<double>(block[axis]), static_cast<double>(block[1 - axis]), round};
        // A round costs least when it is square in elements; whole bands shift that a little.
        const double ideal =
            std::min({std::sqrt(round * plane.line_cost / plane.lane_cost), round, plane.across});
        const auto nearest = static_cast<uint32_t>(ideal);
        for (uint32_t width = nearest > 1 ? nearest - 1 : 1;
             width <= std::min<uint64_t>(nearest + 2, blocks[axis]); ++width) {
            if (const double cost = plane.cost(width); cost < best_cost) {
                best_cost = cost;
                best = {axis == 0 ? OrderKind::snake_x : OrderKind::snake_y,
                        width * static_cast<uint32_t>(layout.cluster[axis])};
            }
        }
    }
    return best;
}

} // namespace wavefit::detail
