#include "bench/cases.hpp"
#include "bench/peer_kernel.hpp"
#include "wavefit/hip.hpp"

namespace wavefit::bench {

void add_runtime_cases() {
    hipStream_t created = nullptr;
    if (hip::device_count() == 0 || hipStreamCreate(&created) != hipSuccess) {
        return;
    }
    const PeerKernel kernel = peer_kernel();
    const auto describe = [kernel](hipStream_t stream) {
        return hip::describe(hip::device_of(stream), kernel);
    };
    add_case("describe/stream", std::vector(input_count, created), describe);
    add_case("describe/null_stream", std::vector<hipStream_t>(input_count), describe);
    add_case("peer", std::vector(input_count, 0), [kernel](int limit) {
        int grid = 0;
        int block = 0;
        const hipError_t status = hipOccupancyMaxPotentialBlockSize(
            &grid, &block, reinterpret_cast<const void*>(kernel), 0, limit);
        return status == hipSuccess ? block : throw Error(hipGetErrorName(status));
    });
}

} // namespace wavefit::bench
