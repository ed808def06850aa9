// Tunes the GEMM's order and cluster on this GPU, and keeps the winner as JSON: tune [N[xDEPTH]]
#include "gemm_kernel.hpp"

#include <wavefit/io/json.hpp>

int main(int argc, char** argv) {
    return sample::run(argc, argv, [](hipStream_t stream, const sample::Options& options) {
        const wavefit::Shape size = wavefit::io::parse_shape(
            options.others.empty() ? "130x16" : options.others.front(), "the size");
        const sample::GemmProblem problem(size.x, size.y == 1 ? size.x : size.y);
        const auto gpu = wavefit::hip::device_of(stream);
        const auto kernel = wavefit::hip::describe(gpu, sample::gemm);
        const wavefit::Request request{.extent = {problem.n, problem.n},
                                       .tile = {sample::gemm_tile, sample::gemm_tile},
                                       .workgroup = {sample::gemm_side, sample::gemm_side},
                                       .cluster = wavefit::automatic};

        const auto run = [&](const wavefit::Plan& plan) {
            wavefit::hip::launch(stream, plan, kernel, problem.depth, problem.factors.get(),
                                 problem.factors.get(), problem.product.get());
        };
        const auto report = [](const wavefit::hip::Timing& timing, std::size_t done,
                               std::size_t all) {
            std::cout << done << '/' << all << ' ' << to_string(timing) << '\n';
        };
        const auto tuning = wavefit::hip::tune(stream, gpu, kernel, request, run,
                                               {.candidates = 4,
                                                .repeats = 3,
                                                .reset = [&] { problem.clear(stream); },
                                                .progress = report});
        const std::string saved = wavefit::io::to_json(tuning.best());

        std::cout << saved;
        problem.clear(stream);
        run(wavefit::plan(gpu, kernel, wavefit::io::request_from_json(saved)));
        problem.verify();
    });
}
