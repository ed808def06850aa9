#include "wavefit/probe/residency.hpp"

#include "model/validation.hpp"
#include "probe/device_buffer.hpp"
#include "probe/kernels.hpp"
#include "wavefit/hip/device.hpp"
#include "wavefit/hip/launch.hpp"
#include "wavefit/probe/describe.hpp"

namespace wavefit::probe {

Residency residency(hipStream_t stream, const ResidencyTrial& trial) {
    wavefit::detail::require_range("the probe's VGPR count", trial.vgprs, 0, 256);
    wavefit::detail::require_range("the probe's SGPR count", trial.sgprs, 0, 96);
    wavefit::detail::require_range("the probe's workgroup count", trial.workgroups.value_or(1), 1,
                                   1U << 20);
    const Device gpu = hip::device_of(stream);
    const auto kernel = describe(gpu, detail::meet(trial.vgprs, trial.sgprs));

    // One workgroup is planned first, so that a footprint with no guarantee is refused with
    // reasons.
    Request request{.extent = 1,
                    .tile = 1,
                    .workgroup = trial.workgroup_size,
                    .dynamic_lds = {.bytes = trial.lds_bytes},
                    .require_guarantee = true};
    static_cast<void>(plan(gpu, kernel, request));
    Residency found{.promised = guaranteed_room(
                        gpu, {}, {max_count, kernel, trial.workgroup_size, trial.lds_bytes})};
    found.launched = trial.workgroups.value_or(found.promised);
    request.extent = found.launched;
    request.require_guarantee = false;

    detail::on_device_of(stream, [&] {
        const detail::DeviceBuffer<detail::Meeting> meeting(1, stream);
        hip::launch(stream, plan(gpu, kernel, request), kernel, meeting.get(),
                    static_cast<uint32_t>(found.launched), trial.patience_polls);
        found.observed = meeting.first().peak;
    });
    return found;
}

} // namespace wavefit::probe
