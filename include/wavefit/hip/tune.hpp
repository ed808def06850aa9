#pragma once

#include "wavefit/hip/detail/api.hpp"
#include "wavefit/plan/plan.hpp"

#include <functional>
#include <string>
#include <vector>

namespace wavefit::hip {

enum class Outcome : unsigned char { timed, failed, declined, out_of_time };

struct Timing {
    Request request; ///< With nothing left automatic.
    Outcome outcome = Outcome::out_of_time;
    std::vector<double> samples_ms{};
    double median_ms = 0;
    double spread_ms = 0; ///< Between the lower and the upper quartile.
    std::string reason{}; ///< Why it failed or was declined.
};

struct TuneOptions {
    std::size_t candidates = 8;
    uint32_t warmups = 1;
    uint32_t repeats = 9;
    /// No launch starts after this, except that one candidate is always timed once.
    double budget_seconds = 30;
    /// A candidate that needs more is declined: scratch that cannot be mapped aborts the queue.
    uint64_t max_scratch_bytes = uint64_t{4} << 30;
    /// Restores the data before each run, untimed.
    std::function<void()> reset{};
    /// Called after each candidate, with how many are done and how many there are.
    std::function<void(const Timing&, std::size_t, std::size_t)> progress{};
};

struct Tuning {
    std::vector<Timing> timings; ///< The planner's own choice comes first.
    std::size_t winner = 0;

    [[nodiscard]] const Request& best() const { return timings.at(winner).request; }
};

/// Times `run`, which launches a plan on `stream`, for each of the planner's `alternatives`.
/// The first stands unless another, timed three times or more, is quicker by 2% and by both their
/// spreads. A candidate for which `run` throws `Error` is passed over; if none is left, this
/// throws.
[[nodiscard]] Tuning tune(hipStream_t stream, const Device& device, const Kernel& kernel,
                          const Request& request, const std::function<void(const Plan&)>& run,
                          const TuneOptions& options = {});

/// One line.
[[nodiscard]] std::string to_string(const Timing& timing);

} // namespace wavefit::hip
