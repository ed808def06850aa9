// Kernels read from compiled files, with no GPU and no ROCm.
#pragma once

#include "wavefit/model/kernel.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace wavefit::io {

/// The most that one compressed code object may unpack to.
inline constexpr uint64_t max_code_object_bytes = uint64_t{1} << 30;

/// One kernel, as compiled for one target.
struct CompiledKernel {
    std::string name;   ///< Mangled.
    std::string target; ///< Such as "gfx90a:xnack-".
    // The metadata's counts. `vgprs` includes the AGPRs.
    uint32_t vgprs = 0;
    uint32_t agprs = 0;
    uint32_t sgprs = 0;
    uint32_t vgpr_spills = 0;
    uint32_t sgpr_spills = 0;
    /// What a wave takes, from the descriptor. For an unknown target, the metadata's count.
    uint32_t allocated_vgprs = 0;
    Kernel kernel; ///< For the planners. Inexact if the target is unknown.
};

/// Calls `visit` for each kernel of a code object (v4 to v6), an offload bundle, or an executable,
/// shared library, object file or static archive that holds some. It keeps one code object in
/// memory at a time. Throws `Error` for a file that is corrupt or has no device code.
void for_each_kernel(const std::filesystem::path& file,
                     const std::function<void(const CompiledKernel&)>& visit);

[[nodiscard]] std::vector<CompiledKernel> read_kernels(const std::filesystem::path& file);

/// The same for an image in memory, such as hipRTC's.
[[nodiscard]] std::vector<CompiledKernel> read_kernels(const void* image, std::size_t size_bytes);

/// Whether code for `target`, specific or generic, runs on `architecture`.
[[nodiscard]] bool runs_on(std::string_view target, const Architecture& architecture);

/// The kernel with this mangled name, demangled name, or unambiguous part of either. Of several
/// copies, it has the worst of each resource. Throws `Error` with the near names, or with the
/// targets that there are.
[[nodiscard]] CompiledKernel find_kernel(const std::vector<CompiledKernel>& kernels,
                                         std::string_view name, const Architecture& architecture);

/// A name that is not mangled comes back as it is.
[[nodiscard]] std::string demangled(const std::string& name);

} // namespace wavefit::io
