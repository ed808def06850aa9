#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace wavefit::hip::detail {

/// A bit for each CU that `setting`, a value of HSA_CU_MASK, leaves to the HSA runtime's GPU number
/// `gpu`; empty if it does not name that GPU. Throws `Error` for what the runtime would silently
/// ignore.
///
/// The runtime cannot be asked: in ROCm 7.2, reading the mask of a masked queue can abort.
std::vector<uint32_t> hsa_cu_mask(std::string_view setting, uint32_t gpu);

} // namespace wavefit::hip::detail
