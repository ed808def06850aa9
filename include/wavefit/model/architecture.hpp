#pragma once

#include "wavefit/map/shape.hpp"
#include "wavefit/model/name.hpp"

#include <string_view>
#include <vector>

namespace wavefit {

/// The most work-items in a workgroup, on every target.
inline constexpr uint32_t max_workgroup_size = 1024;
/// The most workgroups in a cluster, on every target.
inline constexpr uint32_t max_cluster_size = 16;

enum class Family : unsigned char {
    unknown, ///< Not in the table: figures come from the runtime, and nothing is guaranteed.
    gfx9,    ///< GCN and CDNA: wave64, and SGPRs limit occupancy.
    rdna,    ///< CUs come in pairs (WGPs); a kernel chooses wave size and WGP or CU mode.
    gfx125,  ///< Wave32 only, with clusters.
};

enum class Agprs : unsigned char { none, own_file, unified };

/// What a gfx name tells. A unit is the block that one workgroup's waves share: a WGP on RDNA and
/// a CU elsewhere. It has four SIMDs.
struct Architecture {
    Name<31> name{};
    Family family = Family::unknown;
    Agprs agprs = Agprs::none;
    uint32_t wave_size = 64; ///< The default, which the VGPR figures are for.
    uint32_t waves_per_simd = 8;
    uint32_t vgpr_file = 512; ///< Registers per lane in one SIMD.
    uint32_t vgpr_granule = 8;
    uint32_t max_vgprs = 256; ///< Per wave, without AGPRs.
    uint32_t lds_bytes_per_unit = 65536;
    uint32_t lds_bytes_per_workgroup = 65536;
    uint32_t lds_granule_bytes = 512;
    uint32_t barriers_per_unit = 16;
    const char* generic_target = ""; ///< The generic code object target that also runs here.
    const char* source = "";
};

/// Every known architecture.
[[nodiscard]] const std::vector<Architecture>& architectures();

/// Takes "gfx942" or "GFX942:sramecc+:xnack-". Null if unknown.
[[nodiscard]] const Architecture* find_architecture(std::string_view target);

/// The same, but throws `Error` with the nearest known name.
[[nodiscard]] const Architecture& architecture(std::string_view target);

} // namespace wavefit
