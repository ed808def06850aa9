// Planning and checking with the core alone: no GPU, and no ROCm.
#include <wavefit/wavefit.hpp>

#include <cstdlib>
#include <iostream>

int main() try {
    const wavefit::Device gpu = wavefit::catalog("mi250x");
    const wavefit::Kernel kernel{.vgprs = 72, .lds_bytes = 8192};

    const wavefit::Launch by_hand{.grid = 8'388'608, .workgroup = 512};
    const wavefit::Findings findings = wavefit::check(gpu, kernel, by_hand);
    for (const wavefit::Violation& violation : findings.violations) {
        std::cout << wavefit::to_string(violation) << '\n';
    }

    const wavefit::Plan plan =
        wavefit::plan(gpu, kernel, {.extent = 4'294'966'785, .workgroup = 512});
    std::cout << wavefit::explain(plan);
    return findings.violations.size() == 1 && plan.rounds() == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return EXIT_FAILURE;
}
