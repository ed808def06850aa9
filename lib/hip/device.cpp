#include "wavefit/hip/device.hpp"

#include "hip/context.hpp"
#include "model/phrases.hpp"
#include "wavefit/plan/memory.hpp"

namespace wavefit::hip {

int device_count() { return static_cast<int>(detail::context().devices().size()); }

Device device(int ordinal) { return detail::context().device(ordinal).whole(); }

Device device_of(hipStream_t stream) {
    detail::Context& context = detail::context();
    detail::Runtime& hip = context.runtime();
    const bool several = context.devices().size() > 1;
    int ordinal = 0;
    if (several) {
        (stream == nullptr ? hip.current_device(ordinal) : hip.stream_device(stream, ordinal))
            .or_throw();
    }
    const detail::LiveDevice& live = context.device(ordinal);
    if (stream == nullptr) {
        return live.whole();
    }

    // HIP cuts a stream's mask to the size of the current device, whichever the stream is on.
    detail::MaskWords mask{};
    const auto read_mask = [&] { hip.cu_mask(stream, mask).or_throw(); };
    if (several) {
        detail::on_device(hip, ordinal, read_mask);
    } else {
        read_mask();
    }
    return live.through(mask);
}

uint64_t memory_budget_bytes(const Device& live, uint64_t reserve_bytes) {
    if (!live.ordinal) {
        throw Error(wavefit::detail::concat(wavefit::detail::quote(live.name.view()),
                                            " is not a live device; use its memory_bytes"));
    }
    uint64_t free_bytes = 0;
    uint64_t total_bytes = 0;
    detail::on_device(detail::runtime(), *live.ordinal,
                      [&] { detail::runtime().memory_info(free_bytes, total_bytes).or_throw(); });
    return usable_bytes(free_bytes, total_bytes, reserve_bytes);
}

} // namespace wavefit::hip
