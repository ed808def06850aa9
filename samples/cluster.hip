// The members of a cluster prepare one shared tile between them, and each then uses all of it.
// Without clusters, each workgroup prepares the whole tile, and the result is the same.
#include "support.hpp"

#include <hip/hip_runtime.h>

constexpr unsigned table_size = 128;

__host__ __device__ inline unsigned table_entry(std::uint64_t row, unsigned i) {
    return static_cast<unsigned>(row + 1) * i * i % 1009;
}

/// Clusters lie along x, so their members share a row's table. `tables` has one for each tile.
__global__ void look_up(wavefit::TileMap map, std::uint64_t tiles_x, unsigned* tables,
                        unsigned* out) {
    wavefit::hip::for_each_round(map, [&](const wavefit::Round& round) {
        const wavefit::TileIndex tile = round.tile.index;
        unsigned* table = tables + (tile.y * tiles_x + tile.x - round.member.x) * table_size;
        if (round.has_tile()) {
            for (unsigned i = round.rank() * blockDim.x + threadIdx.x; i < table_size;
                 i += round.live_members() * blockDim.x) {
                table[i] = table_entry(tile.y, i);
            }
        }
        // Members without a tile must arrive too.
        wavefit::hip::cluster_barrier();
        wavefit::hip::for_each_element(round.tile, [&](wavefit::Point at) {
            out[at.y * map.extent().x + at.x] = table[at.x % table_size];
        });
    });
}

int main(int argc, char** argv) {
    return sample::run(argc, argv, [](hipStream_t stream, const sample::Options& options) {
        const wavefit::Shape extent{450, 3};
        const auto gpu = wavefit::hip::device_of(stream);
        const auto kernel = wavefit::hip::describe(gpu, look_up);
        const bool clustered = wavefit::cluster_limit(gpu) >= 3 &&
                               options.others != std::vector<std::string>{"--no-cluster"};
        const auto plan = wavefit::plan(gpu, kernel,
                                        {.extent = extent,
                                         .tile = 100,
                                         .workgroup = 32,
                                         .cluster = clustered ? 3 : 1,
                                         .max_workgroups = options.max_workgroups});

        const sample::DeviceArray<unsigned> tables(plan.tiles().count() * table_size);
        const sample::DeviceArray<unsigned> out(extent.count());
        wavefit::hip::launch(stream, plan, kernel, plan.tiles().x, tables.get(), out.get());
        std::cout << wavefit::explain(plan);

        std::vector<unsigned> expected(extent.count());
        for (std::size_t i = 0; i < expected.size(); ++i) {
            expected[i] = table_entry(i / extent.x, i % extent.x % table_size);
        }
        sample::expect(out.download() == expected, "each row's table, repeated along it");
    });
}
