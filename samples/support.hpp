// What the GPU samples share: status checks, device arrays, options and `main`.
#pragma once

#include <wavefit/hip.hpp>
#include <wavefit/io/parse.hpp>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace sample {

inline void check(hipError_t status) {
    if (status != hipSuccess) {
        throw std::runtime_error(hipGetErrorName(status));
    }
}

inline void expect(bool holds, const std::string& what) {
    if (!holds) {
        throw std::runtime_error("expected " + what);
    }
}

template <class T> class DeviceArray {
  public:
    explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
        void* memory = nullptr;
        check(hipMalloc(&memory, count_ * sizeof(T)));
        memory_.reset(static_cast<T*>(memory));
        check(hipMemcpy(memory, values.data(), count_ * sizeof(T), hipMemcpyHostToDevice));
    }
    /// Zeroed.
    explicit DeviceArray(std::size_t count) : DeviceArray(std::vector<T>(count)) {}

    [[nodiscard]] T* get() const { return memory_.get(); }

    [[nodiscard]] std::vector<T> download() const {
        std::vector<T> values(count_);
        check(hipDeviceSynchronize());
        check(hipMemcpy(values.data(), get(), count_ * sizeof(T), hipMemcpyDeviceToHost));
        return values;
    }

  private:
    struct Free {
        void operator()(T* memory) const { static_cast<void>(hipFree(memory)); }
    };
    std::size_t count_;
    std::unique_ptr<T, Free> memory_;
};

using Stream = std::unique_ptr<ihipStream_t, decltype(&hipStreamDestroy)>;
using Event = std::unique_ptr<ihipEvent_t, decltype(&hipEventDestroy)>;

inline Stream new_stream() {
    hipStream_t stream = nullptr;
    check(hipStreamCreate(&stream));
    return {stream, &hipStreamDestroy};
}

inline Event recorded_event(hipStream_t stream) {
    hipEvent_t created = nullptr;
    check(hipEventCreate(&created));
    Event event(created, &hipEventDestroy);
    check(hipEventRecord(created, stream));
    return event;
}

inline float milliseconds_between(const Event& start, const Event& stop) {
    float milliseconds = 0;
    check(hipEventSynchronize(stop.get()));
    check(hipEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return milliseconds;
}

/// Small whole numbers in no short cycle, so that sums are exact even in floats.
template <class T> std::vector<T> test_values(std::size_t count) {
    std::vector<T> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = static_cast<T>((i * 2654435761U >> 7) % 61);
    }
    return values;
}

struct Options {
    std::optional<std::uint64_t> max_workgroups; ///< From --max-workgroups N.
    std::vector<std::string> others;
};

/// The exit status where there is no GPU: CTest's "skipped", unless one is required.
inline int status_without_gpu() {
    const char* required = std::getenv("WAVEFIT_REQUIRE_GPU");
    std::cerr << "HIP finds no GPU\n";
    return required != nullptr && std::string(required) == "1" ? EXIT_FAILURE : 77;
}

template <class Body> int run(int argc, char** argv, const Body& body) {
    try {
        Options options;
        for (int i = 1; i < argc; ++i) {
            if (const std::string word = argv[i]; word == "--max-workgroups" && i + 1 < argc) {
                options.max_workgroups = wavefit::io::parse_count(argv[++i], word);
            } else {
                options.others.push_back(word);
            }
        }
        if (wavefit::hip::device_count() == 0) {
            return status_without_gpu();
        }
        body(new_stream().get(), options);
        std::cout << "the result is right\n";
        return EXIT_SUCCESS;
    } catch (const std::exception& fault) {
        std::cerr << fault.what() << '\n';
        return EXIT_FAILURE;
    }
}

} // namespace sample
