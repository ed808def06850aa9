// Exact descriptions of loaded kernels, on which a residency guarantee can rest.
#pragma once

#include "wavefit/hip/function.hpp"
#include "wavefit/io/binary.hpp"

namespace wavefit::probe {
namespace detail {

/// With no `compiled`, reads the program or library that holds the kernel.
void complete(hip::detail::Handle& handle, const std::vector<io::CompiledKernel>* compiled);

} // namespace detail

/// `hip::describe`, completed from the code object in the kernel's own program or library.
/// That file is read once. Throws `Error` if it cannot be.
template <class... Parameters>
[[nodiscard]] hip::Function<Parameters...> describe(const Device& device,
                                                    void (*kernel)(Parameters...)) {
    hip::Function<Parameters...> function = hip::describe(device, kernel);
    detail::complete(function, nullptr);
    return function;
}

/// The same for a module's kernel. `compiled` is `io::read_kernels` of the module's image.
template <class... Parameters>
[[nodiscard]] hip::Function<Parameters...>
describe(const Device& device, hipFunction_t kernel,
         const std::vector<io::CompiledKernel>& compiled) {
    hip::Function<Parameters...> function = hip::describe<Parameters...>(device, kernel);
    detail::complete(function, &compiled);
    return function;
}

} // namespace wavefit::probe
