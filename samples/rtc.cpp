// A kernel compiled at run time, launched with typed arguments and with a packed buffer.
#include "support.hpp"

#include <wavefit/probe/describe.hpp>

#include <array>
#include <hip/hiprtc.h>

namespace {

constexpr const char* source = R"(
#include <wavefit/hip/loops.hpp>
extern "C" __global__ void add(wavefit::TileMap map, int* values, int amount) {
    wavefit::hip::for_each_element(map, [&](wavefit::Point at) { values[at.x] += amount; });
})";

void check_rtc(hiprtcResult result) {
    sample::expect(result == HIPRTC_SUCCESS,
                   std::string("success, not ") + hiprtcGetErrorString(result));
}

std::vector<char> compile_for(const wavefit::Device& gpu) {
    hiprtcProgram program = nullptr;
    const wavefit::hip::RtcHeaders headers = wavefit::hip::rtc_headers();
    check_rtc(hiprtcCreateProgram(&program, source, "add.hip", headers.count, headers.sources,
                                  headers.names));

    const std::string target = "--offload-arch=" + gpu.architecture.name.str();
    std::array flags{"-std=c++17", "-O3", target.c_str()};
    const hiprtcResult compiled = hiprtcCompileProgram(program, flags.size(), flags.data());
    std::size_t size = 0;
    check_rtc(hiprtcGetProgramLogSize(program, &size));
    std::vector<char> text(size + 1);
    check_rtc(size == 0 ? HIPRTC_SUCCESS : hiprtcGetProgramLog(program, text.data()));
    std::cerr << text.data();
    check_rtc(compiled);

    check_rtc(hiprtcGetCodeSize(program, &size));
    std::vector<char> code(size);
    check_rtc(hiprtcGetCode(program, code.data()));
    check_rtc(hiprtcDestroyProgram(&program));
    return code;
}

struct AddArguments {
    wavefit::TileMap map;
    int* values;
    int amount;
};

} // namespace

int main(int argc, char** argv) {
    return sample::run(argc, argv, [](hipStream_t stream, const sample::Options& options) {
        const auto gpu = wavefit::hip::device_of(stream);
        const std::vector<char> code = compile_for(gpu);
        hipModule_t module = nullptr;
        hipFunction_t add = nullptr;
        sample::check(hipModuleLoadData(&module, code.data()));
        sample::check(hipModuleGetFunction(&add, module, "add"));
        const std::size_t count = 10'007;
        const sample::DeviceArray<int> values(count);
        const wavefit::Request request{.extent = count, .max_workgroups = options.max_workgroups};

        const auto compiled = wavefit::io::read_kernels(code.data(), code.size());
        const auto typed =
            wavefit::probe::describe<wavefit::TileMap, int*, int>(gpu, add, compiled);
        const auto plan = wavefit::plan(gpu, typed, request);
        wavefit::hip::launch(stream, plan, typed, values.get(), 2);

        const auto packed =
            wavefit::hip::describe<wavefit::TileMap, wavefit::hip::Packed>(gpu, add);
        const AddArguments arguments{{}, values.get(), 40};
        wavefit::hip::launch(stream, plan, packed, {&arguments, sizeof arguments});
        std::cout << wavefit::explain(plan);

        sample::expect(values.download() == std::vector(count, 42), "42 everywhere");
        sample::check(hipModuleUnload(module));
    });
}
