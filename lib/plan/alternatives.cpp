#include "wavefit/plan/alternatives.hpp"

#include "model/footprint.hpp"
#include "wavefit/plan/clusters.hpp"
#include "wavefit/plan/geometry.hpp"

namespace wavefit {
namespace {

std::vector<Request> other_workgroups(const Request& request, const Plan& chosen) {
    std::vector<Request> variants;
    if (request.workgroup) {
        return variants;
    }
    const GeometryCaps caps{
        .budget = chosen.kernel().launch_bound,
        .wave_size = detail::Footprint(chosen.device().architecture, chosen.kernel()).wave_size,
        .preferred = static_cast<uint32_t>(chosen.workgroup().count())};
    for (const Shape& shape : rank_by_wave(request.tile.value_or(request.extent), caps)) {
        variants.emplace_back(request).workgroup = shape;
    }
    return variants;
}

std::vector<Request> other_orders(const Request& request, const Plan& chosen) {
    std::vector<Request> variants;
    if (request.order || chosen.tiles().x < 2 || chosen.tiles().y < 2) {
        return variants;
    }
    const Order best = detail::has_bands(chosen.order()) ? chosen.order() : Order::snake_y(4);
    const OrderKind turned =
        best.kind == OrderKind::snake_x ? OrderKind::snake_y : OrderKind::snake_x;
    const std::array<std::pair<Order, bool>, 6> orders{{{Order::x_fastest(), false},
                                                        {Order::grouped_y(8), true},
                                                        {{best.kind, 2 * best.width}, true},
                                                        {{turned, best.width}, true},
                                                        {best, !chosen.xcd_remap()},
                                                        {Order::y_fastest(), false}}};
    for (const auto& [order, remap] : orders) {
        Request& variant = variants.emplace_back(request);
        variant.order = order;
        variant.xcd_remap = remap || request.xcd_remap;
    }
    return variants;
}

std::vector<Request> other_clusters(const Request& request, const Plan& chosen) {
    std::vector<Request> variants;
    if (request.cluster) {
        return variants;
    }
    variants.emplace_back(request).cluster = Shape{};
    const ClusterProblem problem{chosen.tiles(), chosen.tile(), chosen.workgroup().count(),
                                 chosen.launch().dynamic_lds_bytes};
    for (const ClusterChoice& choice : rank_clusters(chosen.device(), chosen.kernel(), problem)) {
        variants.emplace_back(request).cluster = choice.cluster;
    }
    return variants;
}

bool same_decisions(const Request& a, const Request& b) {
    return a.workgroup == b.workgroup && a.order == b.order && a.xcd_remap == b.xcd_remap &&
           a.cluster == b.cluster;
}

} // namespace

Request pinned(const Request& request, const Plan& plan) {
    Request fixed = request;
    fixed.workgroup = plan.workgroup();
    fixed.strategy = plan.strategy();
    fixed.order = plan.order();
    fixed.xcd_remap = plan.xcd_remap();
    fixed.cluster = plan.cluster();
    return fixed;
}

std::vector<Request> alternatives(const Device& device, const Kernel& kernel,
                                  const Request& request, std::size_t count) {
    const Plan chosen = plan(device, kernel, request);
    std::vector<Request> ranked{pinned(request, chosen)};
    const std::array families{other_workgroups(request, chosen), other_orders(request, chosen),
                              other_clusters(request, chosen)};
    // The families take turns, so that a short list still samples each.
    for (std::size_t turn = 0; turn <= max_cluster_shapes && ranked.size() < count; ++turn) {
        for (const std::vector<Request>& family : families) {
            if (turn >= family.size()) {
                continue;
            }
            const Result<Plan> planned = try_plan(device, kernel, family[turn]);
            if (!planned) {
                continue;
            }
            const Request candidate = pinned(family[turn], planned.value());
            if (std::ranges::none_of(ranked, [&](const Request& other) {
                    return same_decisions(candidate, other);
                })) {
                ranked.push_back(candidate);
            }
        }
    }
    ranked.resize(std::min(ranked.size(), count));
    return ranked;
}

} // namespace wavefit
