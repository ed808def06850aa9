#include "wavefit/probe/membership.hpp"

#include "model/validation.hpp"
#include "probe/device_buffer.hpp"
#include "probe/kernels.hpp"
#include "wavefit/hip/device.hpp"
#include "wavefit/hip/launch.hpp"
#include "wavefit/plan/clusters.hpp"

namespace wavefit::probe {

Membership membership(hipStream_t stream, const Shape& cluster) {
    wavefit::detail::require_range("the probed cluster's size", cluster.count(), 2,
                                   max_cluster_size);
    const Device gpu = hip::device_of(stream);
    if (cluster.count() > cluster_limit(gpu)) {
        return {};
    }
    const auto kernel = hip::describe(gpu, detail::count_in_place());
    const Plan padded = plan(gpu, kernel,
                             {.extent = {2 * cluster.x + 1, cluster.y + 1, cluster.z},
                              .tile = 1,
                              .workgroup = 32,
                              .order = Order::x_fastest(),
                              .cluster = cluster});
    Membership found{.supported = true, .workgroups = padded.grid().count()};
    detail::on_device_of(stream, [&] {
        const detail::DeviceBuffer<uint32_t> count(1, stream);
        hip::launch(stream, padded, kernel, count.get());
        found.in_place = count.first();
    });
    return found;
}

} // namespace wavefit::probe
