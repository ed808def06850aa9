#pragma once

#include "support/fake_runtime.hpp"
#include "support/testing.hpp"

#include <set>

namespace wavefit::test {

/// Runs `work` with each of its runtime calls failing in turn, on a stream of the second device.
/// `work` throws the error or returns its text. Gives the names of all the calls.
template <class Work> std::set<std::string> fail_each_call(const Work& work) {
    for (std::size_t failing = 1;; ++failing) {
        FakeRuntime fake({facts_of("a", "gfx90a", 104, 1), facts_of("b", "gfx1250", 256, 8)});
        FakeRuntime::Stream stream{.ordinal = 1};
        fake.failing_call = failing;
        std::string message;
        try {
            message = work(fake, stream.handle());
        } catch (const Error& error) {
            message = error.what();
        }
        CAPTURE(failing);
        REQUIRE((fake.resources.empty() && FakeRuntime::current == 0));
        if (failing > fake.calls.size()) {
            REQUIRE(message.empty());
            return {fake.calls.begin(), fake.calls.end()};
        }
        REQUIRE_THAT(message, says(fake.calls[failing - 1] + " failed with hipErrorUnknown"));
    }
}

} // namespace wavefit::test
