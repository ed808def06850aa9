#include "cli/live.hpp"

#include "wavefit/model/error.hpp"

#if WAVEFIT_CLI_HAS_HIP
#include "wavefit/hip/device.hpp"
#endif

namespace wavefit::cli {

#if WAVEFIT_CLI_HAS_HIP

int live_device_count() { return hip::device_count(); }

Device live_device(int ordinal) { return hip::device(ordinal); }

probe::Verification verify_live(int ordinal,
                                const std::function<void(const probe::Check&)>& progress) {
    return probe::verify(ordinal, progress);
}

#else

int live_device_count() { return 0; }

Device live_device(int /*ordinal*/) {
    throw Error("this wavefit was built without HIP, so it can use no GPU; build it with HIP and "
                "rocPRIM, or name a product");
}

probe::Verification verify_live(int ordinal,
                                const std::function<void(const probe::Check&)>& /*progress*/) {
    return {live_device(ordinal)};
}

#endif

} // namespace wavefit::cli
