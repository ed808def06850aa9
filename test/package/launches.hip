#include <wavefit/hip.hpp>
#include <wavefit/probe/coverage.hpp>
#include <wavefit/probe/describe.hpp>

#include <hip/hip_runtime.h>
#include <iostream>

__global__ void mark(wavefit::TileMap map, wavefit::probe::Marks marks) {
    wavefit::hip::for_each_element(map, [&](wavefit::Point at) { marks.visit(at); });
}

int main() try {
    const auto gpu = wavefit::hip::device_of();
    const auto kernel = wavefit::probe::describe(gpu, mark);
    wavefit::Request request;
    request.extent = {300, 70};
    const auto plan = wavefit::plan(gpu, kernel, request);
    const auto run = [&](const wavefit::probe::Marks& marks) {
        wavefit::hip::launch(nullptr, plan, kernel, marks);
    };
    const auto coverage = wavefit::probe::coverage(nullptr, plan.extent(), plan.origin(), run);
    std::cout << to_string(coverage) << '\n';
    return coverage ? 0 : 1;
} catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return 1;
}
