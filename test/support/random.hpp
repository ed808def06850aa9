#pragma once

#include "wavefit/map/shape.hpp"

#include <cmath>
#include <initializer_list>
#include <random>

namespace wavefit::test {

/// Uses the engine's raw output, so a seed gives the same cases with any standard library.
class Random {
  public:
    explicit Random(uint64_t seed) : engine_(seed) {}

    uint64_t bits() { return engine_(); }
    /// Both ends included.
    uint64_t between(uint64_t low, uint64_t high) { return low + engine_() % (high - low + 1); }
    uint32_t between32(uint32_t low, uint32_t high) {
        return static_cast<uint32_t>(between(low, high));
    }
    bool one_in(uint64_t count) { return engine_() % count == 0; }
    double real(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    /// From 1 to `high`.
    uint64_t log_uniform(uint64_t high) {
        return std::min(high, static_cast<uint64_t>(
                                  std::exp(real(0, std::log(static_cast<double>(high) + 1)))));
    }

    template <class List> auto pick(const List& list) {
        return list.begin()[static_cast<std::ptrdiff_t>(engine_() % list.size())];
    }
    template <class T> T pick(std::initializer_list<T> list) {
        return list.begin()[engine_() % list.size()];
    }

  private:
    std::mt19937_64 engine_;
};

} // namespace wavefit::test
