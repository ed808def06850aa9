#pragma once

namespace wavefit::hip {

/// The last three arguments of `hiprtcCreateProgram`. With them, a source can include
/// <wavefit/hip/loops.hpp> and <wavefit/map/divider.hpp>. Compile it with -std=c++17 or later.
struct RtcHeaders {
    int count;
    const char** sources;
    const char** names;
};

[[nodiscard]] RtcHeaders rtc_headers();

} // namespace wavefit::hip
