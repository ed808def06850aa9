// A kernel that reads blockIdx, served unchanged.
#include "support.hpp"

#include <hip/hip_runtime.h>

__global__ void saxpy(int n, float a, const float* x, float* y) {
    const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n) {
        y[i] += a * x[i];
    }
}

int main(int argc, char** argv) {
    return sample::run(argc, argv, [](hipStream_t stream, const sample::Options&) {
        const int n = 50'021;
        const std::vector<float> values = sample::test_values<float>(n);
        const sample::DeviceArray x(values);
        const sample::DeviceArray y(values);

        const auto gpu = wavefit::hip::device_of(stream);
        const auto kernel = wavefit::hip::describe(gpu, saxpy);
        const auto plan = wavefit::plan(gpu, kernel, {.extent = n});
        wavefit::hip::launch(stream, plan, kernel, n, 2.0F, x.get(), y.get());

        if (const auto at = wavefit::hip::chevrons(plan)) {
            saxpy<<<at->grid, at->workgroup, at->dynamic_lds_bytes, stream>>>(n, 3, x.get(),
                                                                              y.get());
        }
        sample::check(hipGetLastError());
        std::cout << wavefit::explain(plan);

        std::vector<float> expected = values;
        for (float& value : expected) {
            value *= 6;
        }
        sample::expect(y.download() == expected, "y = 6x");
    });
}
