#include "plan/cluster_ranking.hpp"

#include "model/validation.hpp"
#include "plan/launch_rules.hpp"

#include <tuple>

namespace wavefit {
namespace {

constexpr uint32_t most_clusters_per_engine = 15;

uint32_t cus_per_engine(const Device& device) {
    return smallest_xcd_cus(device) * device.xcds / device.shader_engines;
}

uint32_t checked_workgroups_per_cu(const Device& device, const Kernel& kernel,
                                   uint64_t workgroup_size, uint64_t dynamic_lds_bytes) {
    Violations found;
    detail::check_device(found, device);
    detail::throw_if_any(found);
    return occupancy(device.architecture, kernel, workgroup_size, dynamic_lds_bytes)
        .workgroups_per_unit;
}

/// Scores shapes from terms that are worked out once for each side and each size.
class ClusterScorer {
  public:
    ClusterScorer(const Device& device, const ClusterProblem& problem, uint32_t workgroups_per_cu,
                  bool may_pad, uint64_t most_workgroups)
        : limit_(static_cast<uint32_t>(std::max<uint64_t>(
              1, std::min<uint64_t>(
                     {cluster_limit(device), cus_per_engine(device), most_workgroups})))),
          problem_(problem), may_pad_(may_pad) {
        const double tile_x = static_cast<double>(problem.tile.x);
        x_share_ = tile_x / (tile_x + static_cast<double>(problem.tile.y));
        const uint32_t places = std::max(1U, workgroups_per_cu * cus_per_engine(device));
        const double per_place = 1.0 / places;
        residency_[1] = 1;
        for (uint32_t size = 2; size <= limit_; ++size) {
            residency_[size] =
                (places >= most_clusters_per_engine * size ? most_clusters_per_engine * size
                                                           : places - places % size) *
                per_place;
        }
    }

    /// Calls `visit(x, y, z, live)` for each shape, z being at most `deepest`.
    template <class Visit> void for_each_shape(uint32_t deepest, const Visit& visit) const {
        const Terms live_x = live_shares(problem_.tiles.x, detail::max_cluster_axis);
        const Terms live_y = live_shares(problem_.tiles.y, detail::max_cluster_axis);
        const Terms live_z = live_shares(problem_.tiles.z, deepest);
        for (uint32_t z = 1; z <= std::min(deepest, limit_); ++z) {
            for (uint32_t y = 1; y * z <= limit_; ++y) {
                for (uint32_t x = 1; x * y * z <= limit_; ++x) {
                    visit(x, y, z, live_x[x] * live_y[y] * live_z[z]);
                }
            }
        }
    }

    /// A cluster loads each of its row and column panels once. Planes share nothing.
    [[nodiscard]] double loads(uint32_t x, uint32_t y) const {
        return x * x_share_ + y * (1 - x_share_);
    }
    [[nodiscard]] double residency(uint32_t size) const { return residency_[size]; }

  private:
    using Terms = std::array<double, max_cluster_size + 1>;

    /// 0 for a side that cannot be used.
    [[nodiscard]] Terms live_shares(uint64_t tiles, uint32_t longest) const {
        Terms shares{0, 1};
        const auto count = static_cast<double>(tiles);
        for (uint32_t side = 2; side <= std::min<uint64_t>({tiles, longest, limit_}); ++side) {
            const auto over = static_cast<uint32_t>(tiles % side);
            shares[side] = over == 0 ? 1 : count / (count + (side - over)) * (may_pad_ ? 1 : 0);
        }
        return shares;
    }

    uint32_t limit_;
    const ClusterProblem& problem_;
    bool may_pad_;
    double x_share_ = 0;
    Terms residency_{};
};

} // namespace

Shape detail::best_cluster(const Device& device, const ClusterProblem& problem,
                           uint32_t workgroups_per_cu, bool may_pad, uint64_t most_workgroups) {
    const ClusterScorer scorer(device, problem, workgroups_per_cu, may_pad, most_workgroups);
    Shape best;
    double best_score = 1;
    // Depth shares nothing and takes the place of sides that do, so it is never the best.
    scorer.for_each_shape(1, [&](uint32_t x, uint32_t y, uint32_t /*z*/, double live) {
        const double gain = x * y * live * scorer.residency(x * y);
        if (gain > best_score * scorer.loads(x, y)) {
            best_score = gain / scorer.loads(x, y);
            best = {x, y};
        }
    });
    return best;
}

uint64_t detail::clusters_sure_of_space(const Device& device, uint32_t workgroups_per_cu,
                                        uint32_t cluster_size) {
    // Placing stops once fewer CUs than members have space, and no CU fills before each of its
    // places has gone to a cluster of its own.
    const uint32_t cus = cus_per_engine(device);
    if (cus < cluster_size) {
        return 0;
    }
    const uint32_t per_engine = std::max(
        workgroups_per_cu, ceil_div((cus - cluster_size + 1) * workgroups_per_cu, cluster_size));
    return uint64_t{device.shader_engines} * std::min(most_clusters_per_engine, per_engine);
}

uint64_t resident_clusters(const Device& device, const Kernel& kernel, uint64_t workgroup_size,
                           uint32_t cluster_size, uint64_t dynamic_lds_bytes) {
    const uint32_t per_cu =
        checked_workgroups_per_cu(device, kernel, workgroup_size, dynamic_lds_bytes);
    detail::require_range("the cluster size", cluster_size, 1, cluster_limit(device));
    if (cluster_size == 1) {
        return uint64_t{per_cu} *
               detail::Footprint(device.architecture, kernel).units_in(device.cus);
    }
    const uint32_t cus = cus_per_engine(device);
    return cus < cluster_size ? 0
                              : uint64_t{device.shader_engines} *
                                    std::min(most_clusters_per_engine, per_cu * cus / cluster_size);
}

InlineList<ClusterChoice, max_cluster_shapes>
rank_clusters(const Device& device, const Kernel& kernel, const ClusterProblem& problem) {
    const uint32_t per_cu = checked_workgroups_per_cu(device, kernel, problem.workgroup_size,
                                                      problem.dynamic_lds_bytes);
    Violations found;
    detail::check_range(found, detail::tile_axes, problem.tile, 1, max_count);
    detail::check_range(found, {"tiles.x", "tiles.y", "tiles.z"}, problem.tiles, 0, max_count);
    detail::throw_if_any(found);

    const ClusterScorer scorer(device, problem, per_cu, kernel.takes_map, max_cluster_size);
    InlineList<ClusterChoice, max_cluster_shapes> ranking;
    scorer.for_each_shape(
        detail::max_cluster_axis, [&](uint32_t x, uint32_t y, uint32_t z, double live) {
            if (live > 0) {
                ranking.push_back(
                    {{x, y, z}, x * y / scorer.loads(x, y), live, scorer.residency(x * y * z)});
            }
        });
    const auto rank = [](const ClusterChoice& choice) {
        return std::tuple(-choice.score(), choice.cluster.z, choice.cluster.y, choice.cluster.x);
    };
    std::sort(ranking.begin(), ranking.end(),
              [&](const ClusterChoice& a, const ClusterChoice& b) { return rank(a) < rank(b); });
    return ranking;
}

} // namespace wavefit
