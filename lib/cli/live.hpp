// What the command needs of a GPU. A build without HIP has none.
#pragma once

#include "wavefit/probe/verify.hpp"

namespace wavefit::cli {

int live_device_count();
Device live_device(int ordinal);
probe::Verification verify_live(int ordinal,
                                const std::function<void(const probe::Check&)>& progress);

} // namespace wavefit::cli
