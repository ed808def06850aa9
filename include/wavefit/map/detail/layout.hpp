// From a planner's decisions to the words of a map.
#pragma once

#include "wavefit/map/detail/walk.hpp"
#include "wavefit/map/order.hpp"

namespace wavefit::detail {

/// Clustered maps divide workgroup ids by a 32-bit reciprocal, which is exact below this.
inline constexpr uint32_t max_clustered_axis = 1U << 28;

/// What a planner has decided, and checked: the extent holds at most `max_count` elements, the grid
/// holds fewer than 2^32 workgroups and is a multiple of the cluster, and a tile's axes fit 31
/// bits.
///
/// A block is the box of tiles that one cluster takes at a time. Orders and remaps move blocks.
struct Layout {
    Shape extent{0, 0, 0};
    Point origin{};
    Shape tile{};
    Shape tiles{0, 0, 0}; ///< `cover(extent, tile)`.
    Shape grid{};
    Shape cluster{};
    Order order{};
    uint32_t xcds = 1; ///< 1 for no remap.
};

// Two triples of four-bit numbers share a word with the modes.
inline constexpr uint32_t top_member_bit = 8;        ///< The cluster's shape, less one.
inline constexpr uint32_t last_live_member_bit = 20; ///< The member that holds the last tile.

WAVEFIT_HOST_DEVICE constexpr uint32_t pack_member(const Shape& member) {
    return static_cast<uint32_t>(member.x | member.y << 4 | member.z << 8);
}

WAVEFIT_HOST_DEVICE constexpr Uint3 unpack_member(uint32_t bits) {
    return {bits & 15, (bits >> 4) & 15, (bits >> 8) & 15};
}

/// Whether a workgroup's id is its one tile.
WAVEFIT_HOST_DEVICE constexpr bool is_direct(const Layout& layout) {
    return layout.order.kind == OrderKind::x_fastest && layout.xcds == 1 &&
           layout.grid == layout.tiles && layout.cluster == Shape{};
}

WAVEFIT_HOST_DEVICE constexpr uint32_t modes_of(const Layout& layout, const Shape& blocks) {
    const uint32_t modes = (blocks.count() > max_uint32 ? mode::wide : 0) |
                           (blocks.z > 1 ? mode::batched : 0) |
                           (is_snake(layout.order) ? mode::snake : 0) |
                           (narrow_on_y(layout.order) ? mode::narrow_on_y : 0);
    const Shape& size = layout.cluster;
    if (size == Shape{}) {
        return modes;
    }
    const Shape last_live{layout.tiles.x - 1 - (blocks.x - 1) * size.x,
                          layout.tiles.y - 1 - (blocks.y - 1) * size.y,
                          layout.tiles.z - 1 - (blocks.z - 1) * size.z};
    return modes | mode::clustered |
           pack_member({size.x - 1, size.y - 1, size.z - 1}) << top_member_bit |
           pack_member(last_live) << last_live_member_bit;
}

WAVEFIT_HOST_DEVICE constexpr uint32_t reciprocal_of(uint64_t size) {
    return size == 1 ? max_uint32 : max_uint32 / static_cast<uint32_t>(size);
}

/// `mode::wide` tells which member is in use.
union AnyWalk {
    unsigned char unused; ///< In a map that is direct or has no tiles.
    NarrowWalk narrow;
    WideWalk wide;
    WAVEFIT_HOST_DEVICE constexpr AnyWalk() : unused{} {}
    WAVEFIT_HOST_DEVICE constexpr explicit AnyWalk(const NarrowWalk& walk) : narrow(walk) {}
    WAVEFIT_HOST_DEVICE constexpr explicit AnyWalk(const WideWalk& walk) : wide(walk) {}
};

/// There is at least one block.
WAVEFIT_HOST_DEVICE constexpr AnyWalk walk_of(const Layout& layout, const Shape& blocks,
                                              uint32_t modes) {
    const int axis = narrow_on_y(layout.order) ? 1 : 0;
    const uint64_t width =
        has_bands(layout.order) ? quick_ceil_div(layout.order.width, layout.cluster[axis]) : 1;
    const Bands bands{blocks[axis], blocks[1 - axis], blocks.z, smaller(width, blocks[axis]),
                      layout.xcds};
    return (modes & mode::wide) != 0 ? AnyWalk(WideWalk(bands)) : AnyWalk(NarrowWalk(bands));
}

} // namespace wavefit::detail
