#pragma once

#include "wavefit/map/detail/portable.hpp"

namespace wavefit {

/// The letter of a snake or a grouped order names the axis on which its bands are narrow.
enum class OrderKind : unsigned char {
    x_fastest,
    y_fastest,
    snake_x,
    snake_y,
    grouped_x,
    grouped_y
};

/// The sequence in which the tiles of one z plane are handed out.
/// A grouped order cuts the plane into bands and walks each line by line; the last band may be
/// narrower. A snake also reverses every other line and every other band.
struct Order {
    OrderKind kind = OrderKind::x_fastest;
    uint32_t width = 0; ///< Of a band, in tiles. The plain orders have none.

    static WAVEFIT_HOST_DEVICE constexpr Order x_fastest() { return {OrderKind::x_fastest, 0}; }
    static WAVEFIT_HOST_DEVICE constexpr Order y_fastest() { return {OrderKind::y_fastest, 0}; }
    static WAVEFIT_HOST_DEVICE constexpr Order snake_x(uint32_t tiles) {
        return {OrderKind::snake_x, tiles};
    }
    static WAVEFIT_HOST_DEVICE constexpr Order snake_y(uint32_t tiles) {
        return {OrderKind::snake_y, tiles};
    }
    static WAVEFIT_HOST_DEVICE constexpr Order grouped_x(uint32_t tiles) {
        return {OrderKind::grouped_x, tiles};
    }
    static WAVEFIT_HOST_DEVICE constexpr Order grouped_y(uint32_t tiles) {
        return {OrderKind::grouped_y, tiles};
    }

    friend WAVEFIT_HOST_DEVICE constexpr bool operator==(Order a, Order b) {
        return a.kind == b.kind && a.width == b.width;
    }
    friend WAVEFIT_HOST_DEVICE constexpr bool operator!=(Order a, Order b) { return !(a == b); }
};

namespace detail {

WAVEFIT_HOST_DEVICE constexpr bool has_bands(Order order) {
    return order.kind != OrderKind::x_fastest && order.kind != OrderKind::y_fastest;
}

WAVEFIT_HOST_DEVICE constexpr bool is_snake(Order order) {
    return order.kind == OrderKind::snake_x || order.kind == OrderKind::snake_y;
}

/// A plain order is a grouped one with bands one tile wide on its slow axis.
WAVEFIT_HOST_DEVICE constexpr bool narrow_on_y(Order order) {
    return order.kind == OrderKind::x_fastest || order.kind == OrderKind::snake_y ||
           order.kind == OrderKind::grouped_y;
}

} // namespace detail
} // namespace wavefit
