#include "wavefit/hip/tune.hpp"

#include "hip/context.hpp"
#include "model/phrases.hpp"
#include "model/validation.hpp"
#include "wavefit/plan/alternatives.hpp"

#include <algorithm>

namespace wavefit::hip {
namespace {

using wavefit::detail::concat;

class Event {
  public:
    explicit Event(int ordinal) : hip_(detail::runtime()) {
        try {
            detail::on_device(hip_, ordinal, [this] { hip_.create_event(event_).or_throw(); });
        } catch (...) {
            destroy();
            throw;
        }
    }
    ~Event() { destroy(); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    [[nodiscard]] hipEvent_t get() const { return event_; }

  private:
    void destroy() {
        if (event_ != nullptr) {
            static_cast<void>(hip_.destroy_event(event_));
        }
    }

    detail::Runtime& hip_;
    hipEvent_t event_ = nullptr;
};

int ordinal_of(hipStream_t stream) {
    int ordinal = 0;
    detail::runtime().stream_device(stream, ordinal).or_throw();
    return ordinal;
}

double quantile(const std::vector<double>& sorted, double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return sorted[below] + (place - static_cast<double>(below)) *
                               (sorted[std::min(below + 1, sorted.size() - 1)] - sorted[below]);
}

class Stopwatch {
  public:
    Stopwatch(hipStream_t stream, const std::function<void(const Plan&)>& run,
              const TuneOptions& options)
        : stream_(stream), run_(run), options_(options), start_(ordinal_of(stream)),
          stop_(ordinal_of(stream)),
          deadline_seconds_(hip_.now_seconds() + options.budget_seconds) {}

    void measure(Timing& timing, const Plan& plan) {
        if (const uint64_t demand =
                scratch_demand_bytes(plan.device(), plan.kernel(), plan.launch());
            demand > options_.max_scratch_bytes) {
            timing.outcome = Outcome::declined;
            timing.reason =
                concat("it needs ", demand, " bytes of scratch, over max_scratch_bytes of ",
                       options_.max_scratch_bytes);
            return;
        }
        try {
            for (uint32_t i = 0; i < options_.warmups && in_time(); ++i) {
                time_once(plan);
            }
            while (timing.samples_ms.size() < options_.repeats &&
                   (in_time() || (!any_timed_ && timing.samples_ms.empty()))) {
                timing.samples_ms.push_back(time_once(plan));
            }
        } catch (const Error& error) {
            timing.outcome = Outcome::failed;
            timing.reason = error.what();
            return;
        }
        if (timing.samples_ms.empty()) {
            return;
        }
        std::vector<double> sorted = timing.samples_ms;
        std::ranges::sort(sorted);
        timing.outcome = Outcome::timed;
        timing.median_ms = quantile(sorted, 0.5);
        timing.spread_ms = quantile(sorted, 0.75) - quantile(sorted, 0.25);
        any_timed_ = true;
    }

  private:
    bool in_time() { return hip_.now_seconds() < deadline_seconds_; }

    double time_once(const Plan& plan) {
        if (options_.reset) {
            options_.reset();
        }
        double milliseconds = 0;
        hip_.record_event(start_.get(), stream_).or_throw();
        run_(plan);
        hip_.record_event(stop_.get(), stream_).or_throw();
        hip_.elapsed(start_.get(), stop_.get(), milliseconds).or_throw();
        return milliseconds;
    }

    detail::Runtime& hip_ = detail::runtime();
    hipStream_t stream_;
    const std::function<void(const Plan&)>& run_;
    const TuneOptions& options_;
    Event start_;
    Event stop_;
    double deadline_seconds_;
    bool any_timed_ = false;
};

bool wins_beyond_noise(const Timing& challenger, const Timing& holder) {
    constexpr std::size_t least_samples = 3;
    constexpr double least_gain = 0.02;
    const double gain_ms = holder.median_ms - challenger.median_ms;
    return challenger.samples_ms.size() >= least_samples &&
           gain_ms > least_gain * holder.median_ms &&
           gain_ms > holder.spread_ms + challenger.spread_ms;
}

std::size_t winner_of(const std::vector<Timing>& timings) {
    const auto holder = std::ranges::find(timings, Outcome::timed, &Timing::outcome);
    if (holder == timings.end()) {
        throw Error("no candidate could be timed; the first: " + timings.front().reason);
    }
    auto best = holder;
    for (auto other = holder; other != timings.end(); ++other) {
        if (other->outcome == Outcome::timed && wins_beyond_noise(*other, *holder) &&
            other->median_ms < best->median_ms) {
            best = other;
        }
    }
    return static_cast<std::size_t>(best - timings.begin());
}

} // namespace

Tuning tune(hipStream_t stream, const Device& device, const Kernel& kernel, const Request& request,
            const std::function<void(const Plan&)>& run, const TuneOptions& options) {
    wavefit::detail::require_range("candidates", options.candidates, 1, max_count);
    wavefit::detail::require_range("repeats", options.repeats, 1, max_count);
    const std::vector<Request> candidates =
        alternatives(device, kernel, request, options.candidates);
    Stopwatch stopwatch(stream, run, options);
    Tuning tuning;
    for (const Request& candidate : candidates) {
        Timing& timing = tuning.timings.emplace_back(Timing{candidate});
        stopwatch.measure(timing, plan(device, kernel, candidate));
        if (options.progress) {
            options.progress(timing, tuning.timings.size(), candidates.size());
        }
    }
    tuning.winner = winner_of(tuning.timings);
    return tuning;
}

std::string to_string(const Timing& timing) {
    using wavefit::detail::fixed;
    const Request& request = timing.request;
    const std::array<std::string, 4> results{
        concat(fixed(timing.median_ms, 4), " ms, spread ", fixed(timing.spread_ms, 4)),
        "failed: " + timing.reason, "declined: " + timing.reason, "out of time"};
    return concat("workgroup ", wavefit::to_string(request.workgroup.value_or(Shape{})), ", ",
                  wavefit::to_string(request.order.value_or(Order{})),
                  request.xcd_remap ? " remapped" : "", ", cluster ",
                  wavefit::to_string(request.cluster.value_or(Shape{})), ": ",
                  results.at(static_cast<std::size_t>(timing.outcome)));
}

} // namespace wavefit::hip
