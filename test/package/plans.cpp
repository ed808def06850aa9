#include <wavefit/wavefit.hpp>

#include <iostream>

int main() try {
    wavefit::Request request;
    request.extent = {4096, 1000};
    request.tile = {64, 64};
    const wavefit::Plan plan = wavefit::plan(wavefit::catalog("mi300x"), {}, request);
    std::cout << wavefit::explain(plan);
    return plan.grid() == wavefit::Shape{64, 16} ? 0 : 1;
} catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return 1;
}
