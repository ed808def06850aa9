#include "support/fake_runtime.hpp"
#include "support/testing.hpp"
#include "wavefit/hip.hpp"

namespace wavefit::test {
namespace {

/// `time_ms(workgroup size, run number)` says how long each run takes on the injected clock.
template <class Time>
hip::Tuning tune_with(const Time& time_ms, const hip::TuneOptions& options = {},
                      const Kernel& kernel = {}, const Device& gpu = catalog("mi300x")) {
    FakeRuntime fake({facts_of("a", "gfx942", 304, 8)});
    int runs = 0;
    const auto run = [&](const Plan& planned) {
        REQUIRE(check(gpu, kernel, planned.launch()).violations.empty());
        fake.clock_seconds += time_ms(planned.workgroup().count(), runs++) / 1000;
    };
    return hip::tune(nullptr, gpu, kernel, {.extent = 1 << 24}, run, options);
}

uint64_t winning_size(const hip::Tuning& tuning) {
    return present(tuning.best().workgroup).count();
}

} // namespace

TEST_CASE("a clear winner replaces the model's choice, with nothing left automatic") {
    const hip::Tuning tuning = tune_with([](uint64_t size, int run) {
        return (size == 512 ? 0.8 : 1.0) + (run % 10 == 4 ? 50 : 0);
    });
    CHECK(winning_size(tuning) == 512);
    CHECK((tuning.best().strategy && tuning.best().order && tuning.best().cluster));
    CHECK_THAT(tuning.timings.front().median_ms, WithinRel(1.0, 1e-9));
    CHECK(tuning.timings.front().samples_ms.size() == 9);
}

TEST_CASE("a gain within the noise, or under 2%, changes nothing") {
    CHECK(winning_size(tune_with([](uint64_t size, int run) {
              return (size == 512 ? 0.9 : 1.0) + 0.1 * (run % 3);
          })) == 256);
    CHECK(winning_size(tune_with(
              [](uint64_t size, int /*run*/) { return size == 512 ? 0.99 : 1.0; })) == 256);
}

TEST_CASE("a candidate that fails is passed over, and one that check faults is never run") {
    const hip::Tuning tuning = tune_with(
        [](uint64_t size, int /*run*/) { return size == 256 ? throw Error("refused") : 1.0; }, {},
        {.vgprs = 200});
    CHECK((tuning.timings.front().outcome == hip::Outcome::failed && tuning.winner == 1));
    CHECK_THAT(to_string(tuning.timings.front()), says("failed: refused"));
    CHECK_THROWS_WITH(
        tune_with([](uint64_t /*size*/, int /*run*/) -> double { throw Error("refused"); }),
        says("no candidate") && says("refused"));
}

TEST_CASE("the budget ends the search, the data is reset before each run, and progress is told") {
    int resets = 0;
    int runs = 0;
    std::vector<std::size_t> reports;
    const hip::TuneOptions options{.budget_seconds = 12.5,
                                   .reset = [&] { ++resets; },
                                   .progress = [&](const hip::Timing&, std::size_t done,
                                                   std::size_t) { reports.push_back(done); }};
    const hip::Tuning tuning = tune_with(
        [&](uint64_t size, int run) {
            runs = run + 1;
            return size == 256 ? 1000.0 : 900.0;
        },
        options);
    CHECK((runs == 13 && resets == 13 && reports.size() == tuning.timings.size()));
    CHECK((tuning.timings[1].samples_ms.size() == 2 &&
           tuning.timings[2].outcome == hip::Outcome::out_of_time && tuning.winner == 0));
    CHECK(tune_with([](uint64_t /*size*/, int /*run*/) { return 1.0; }, {.budget_seconds = 0})
              .timings.front()
              .samples_ms.size() == 1);
}

TEST_CASE("163856 bytes of scratch on gfx1151 are declined without a launch") {
    const auto never = [](uint64_t /*size*/, int /*run*/) -> double {
        throw std::logic_error("launched");
    };
    CHECK_THROWS_WITH(tune_with(never, {}, {.scratch_bytes = 163'856}, catalog("8060s")),
                      says("6711541760 bytes of scratch"));
}

} // namespace wavefit::test
