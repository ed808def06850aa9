#include "hip/hip_launch.hpp"

#include <array>

namespace wavefit::hip::detail {
namespace {

#if WAVEFIT_HIP_HAS_CLUSTERS
hipLaunchAttribute cluster_attribute(const Shape& cluster) {
    const dim3 size = as_dim3(cluster);
    hipLaunchAttribute attribute{};
    attribute.id = hipLaunchAttributeClusterDimension;
    attribute.val.clusterDim.x = size.x;
    attribute.val.clusterDim.y = size.y;
    attribute.val.clusterDim.z = size.z;
    return attribute;
}
#endif

Status launch_compiled_in(const LaunchCall& call) {
    const dim3 grid = as_dim3(call.launch.grid);
    const dim3 block = as_dim3(call.launch.workgroup);
    const auto lds_bytes = static_cast<unsigned>(call.launch.dynamic_lds_bytes);
#if WAVEFIT_HIP_HAS_CLUSTERS
    if (call.launch.cluster != Shape{}) {
        hipLaunchAttribute attribute = cluster_attribute(call.launch.cluster);
        const hipLaunchConfig_t config{grid, block, lds_bytes, call.stream, &attribute, 1};
        return outcome("hipLaunchKernelExC",
                       hipLaunchKernelExC(&config, call.function.address, call.arguments));
    }
#endif
    if (call.launch.cooperative) {
        return outcome("hipLaunchCooperativeKernel",
                       hipLaunchCooperativeKernel(call.function.address, grid, block,
                                                  call.arguments, lds_bytes, call.stream));
    }
    return outcome("hipLaunchKernel", hipLaunchKernel(call.function.address, grid, block,
                                                      call.arguments, lds_bytes, call.stream));
}

Status launch_from_module(const LaunchCall& call) {
    const dim3 grid = as_dim3(call.launch.grid);
    const dim3 block = as_dim3(call.launch.workgroup);
    const auto lds_bytes = static_cast<unsigned>(call.launch.dynamic_lds_bytes);
    hipFunction_t function = as_module_function(call.function);
    std::size_t packed_bytes = call.packed.size();
    std::array<void*, 5> packed{HIP_LAUNCH_PARAM_BUFFER_POINTER, call.packed.data(),
                                HIP_LAUNCH_PARAM_BUFFER_SIZE, &packed_bytes, HIP_LAUNCH_PARAM_END};
    void** extra = call.arguments == nullptr ? packed.data() : nullptr;
#if WAVEFIT_HIP_HAS_CLUSTERS
    if (call.launch.cluster != Shape{}) {
        hipLaunchAttribute attribute = cluster_attribute(call.launch.cluster);
        const HIP_LAUNCH_CONFIG config{grid.x,  grid.y,    grid.z,      block.x,    block.y,
                                       block.z, lds_bytes, call.stream, &attribute, 1};
        return outcome("hipDrvLaunchKernelEx",
                       hipDrvLaunchKernelEx(&config, function, call.arguments, extra));
    }
#endif
    if (call.launch.cooperative) {
#if WAVEFIT_HIP_HAS_MODULE_COOPERATIVE
        return outcome("hipModuleLaunchCooperativeKernel",
                       hipModuleLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x,
                                                        block.y, block.z, lds_bytes, call.stream,
                                                        call.arguments));
#else
        return {"hipModuleLaunchCooperativeKernel, which this HIP lacks,", hipErrorNotSupported,
                "hipErrorNotSupported"};
#endif
    }
    return outcome("hipModuleLaunchKernel",
                   hipModuleLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                         block.z, lds_bytes, call.stream, call.arguments, extra));
}

} // namespace

Status launch_through_hip(const LaunchCall& call) {
    return call.function.from_module ? launch_from_module(call) : launch_compiled_in(call);
}

} // namespace wavefit::hip::detail
