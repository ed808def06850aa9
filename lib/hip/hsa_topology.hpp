#pragma once

#include "hip/runtime.hpp"

namespace wavefit::hip::detail {

/// Adds what only the layer below HIP tells: shader engines, XCDs before HIP 7, and HSA_CU_MASK.
Status add_hsa_facts(const hipDeviceProp_t& properties, DeviceFacts& facts);

} // namespace wavefit::hip::detail
