// A sum with rocPRIM's block primitives. The barrier between tiles makes its LDS safe to reuse.
#include "support.hpp"

#include <cstring> // Some rocPRIM releases use it without including it.
#include <hip/hip_runtime.h>
#include <numeric>
#include <rocprim/rocprim.hpp>

constexpr unsigned workgroup_size = 256;

__global__ __launch_bounds__(workgroup_size) void sum(wavefit::TileMap map, const unsigned* values,
                                                      unsigned* total) {
    using BlockSum = rocprim::block_reduce<unsigned, workgroup_size>;
    __shared__ BlockSum::storage_type storage;
    wavefit::hip::for_each_tile(map, [&](wavefit::Tile tile) {
        unsigned mine = 0;
        wavefit::hip::for_each_element(tile, [&](wavefit::Point at) { mine += values[at.x]; });
        unsigned of_tile = 0;
        BlockSum().reduce(mine, of_tile, storage);
        if (threadIdx.x == 0) {
            atomicAdd(total, of_tile);
        }
    });
}

int main(int argc, char** argv) {
    return sample::run(argc, argv, [](hipStream_t stream, const sample::Options& options) {
        const std::vector<unsigned> values = sample::test_values<unsigned>(100'003);
        const sample::DeviceArray on_device(values);
        const sample::DeviceArray<unsigned> total(1);

        const auto gpu = wavefit::hip::device_of(stream);
        const auto kernel = wavefit::hip::describe(gpu, sum);
        const auto plan = wavefit::plan(gpu, kernel,
                                        {.extent = values.size(),
                                         .tile = 8 * workgroup_size,
                                         .workgroup = workgroup_size,
                                         .max_workgroups = options.max_workgroups});
        wavefit::hip::launch(stream, plan, kernel, on_device.get(), total.get());
        std::cout << wavefit::explain(plan);

        sample::expect(total.download().front() ==
                           std::accumulate(values.begin(), values.end(), 0U),
                       "the host's sum");
    });
}
