#include "wavefit/hip/launch.hpp"

#include "hip/context.hpp"
#include "hip/enqueue.hpp"
#include "hip/hip_launch.hpp"

#include <cstring>

namespace wavefit::hip {
namespace {

Violations only(const Violation& violation) {
    Violations found;
    found.push_back(violation);
    return found;
}

Violations mismatches(const Plan& plan, const detail::Handle& kernel) {
    const Device& device = plan.device();
    if (plan.kernel().runtime.function != kernel.runtime.function ||
        plan.kernel().takes_map != kernel.takes_map) {
        return only({Rule::wrong_kernel, "the kernel"});
    }
    if (device.ordinal && *device.ordinal != kernel.ordinal) {
        return only({Rule::wrong_device, "the ordinal", static_cast<uint64_t>(*device.ordinal),
                     static_cast<uint64_t>(kernel.ordinal)});
    }
    if (device.architecture.name != kernel.architecture_name) {
        return only({Rule::wrong_architecture, "the architecture"});
    }
    // A catalogued device may stand in for a smaller live one, but not where residency is at stake.
    if (!device.ordinal && plan.guarantee().doubt != Doubt::not_asked) {
        if (device.cus > kernel.device_cus) {
            return only({Rule::wrong_device, "the CU count", device.cus, kernel.device_cus});
        }
        if (device.xcds != kernel.device_xcds) {
            return only({Rule::wrong_device, "the XCD count", device.xcds, kernel.device_xcds});
        }
    }
    return {};
}

detail::LaunchCall call_for(hipStream_t stream, const Plan& plan, const detail::Handle& kernel,
                            void** arguments) {
    detail::LaunchCall call{
        {kernel.runtime.function, kernel.from_module}, plan.launch(), stream, arguments};
    // HIP applies a compiled-in cluster to any launch call.
    if (plan.kernel().cluster != Shape{}) {
        call.launch.cluster = {};
    }
    return call;
}

} // namespace

Violations detail::enqueue(const LaunchCall& call) {
    Runtime& hip = runtime();
    if (const uint64_t cluster = call.launch.cluster.count(); cluster > 1) {
        if (!hip.launches_clusters()) {
            return only({Rule::cluster_runtime, "the cluster", cluster, 1, 1});
        }
        bool capturing = false;
        if (const Status asked =
                call.function.from_module ? Status{} : hip.is_capturing(call.stream, capturing);
            asked.code != 0) {
            return only(asked.violation());
        }
        if (capturing) {
            return only({Rule::cluster_capture, "the cluster", cluster, 1, 1});
        }
    }
    const Status launched = hip.launch(call);
    return launched.code == 0 ? Violations() : only(launched.violation());
}

Violations detail::launch(hipStream_t stream, const Plan& plan, const Handle& kernel,
                          void** arguments) {
    if (const Violations found = mismatches(plan, kernel); !found.empty() || plan.empty()) {
        return found;
    }
    arguments[0] = const_cast<TileMap*>(&plan.map());
    return enqueue(call_for(stream, plan, kernel, kernel.takes_map ? arguments : arguments + 1));
}

Violations detail::launch(hipStream_t stream, const Plan& plan, const Handle& kernel,
                          const Packed& arguments) {
    alignas(64) std::array<char, 4096> copy;
    constexpr const char* subject = "the packed buffer's size";
    const std::size_t size_bytes = arguments.data == nullptr ? 0 : arguments.size_bytes;
    const std::size_t least_bytes = kernel.takes_map ? sizeof(TileMap) : 1;
    if (size_bytes < least_bytes) {
        return only({Rule::packed_arguments, subject, size_bytes, least_bytes, least_bytes,
                     "pass all the arguments, with room for the map if the kernel takes one"});
    }
    if (size_bytes > copy.size()) {
        return only({Rule::packed_arguments, subject, size_bytes, copy.size(), copy.size(),
                     "pass large arguments by pointer"});
    }
    if (plan.launch().cooperative || !kernel.from_module) {
        return only({Rule::packed_arguments, subject, size_bytes, 0, 0,
                     "HIP takes packed arguments only for a module's kernel, and not "
                     "cooperatively; pass them one by one"});
    }
    if (const Violations found = mismatches(plan, kernel); !found.empty() || plan.empty()) {
        return found;
    }

    std::memcpy(copy.data(), arguments.data, size_bytes);
    if (kernel.takes_map) {
        std::memcpy(copy.data(), &plan.map(), sizeof(TileMap));
    }
    LaunchCall call = call_for(stream, plan, kernel, nullptr);
    call.packed = std::span(copy).first(size_bytes);
    return enqueue(call);
}

std::optional<Chevrons> chevrons(const Plan& plan) {
    if (plan.launch().cooperative || plan.cluster() != Shape{}) {
        throw Error(Violation{
            Rule::needs_launch,
            plan.launch().cooperative ? "a cooperative launch" : "a clustered launch", 1});
    }
    if (plan.empty()) {
        return std::nullopt;
    }
    return Chevrons{detail::as_dim3(plan.grid()), detail::as_dim3(plan.workgroup()),
                    plan.launch().dynamic_lds_bytes};
}

} // namespace wavefit::hip
