#pragma once

#include "wavefit/model/device.hpp"

#include <span>

namespace wavefit::detail {

/// Narrows `device` to `mask`, in which a bit stands for `cus_per_bit` CUs.
void apply_cu_mask(Device& device, std::span<const uint32_t> mask, uint32_t cus_per_bit);

} // namespace wavefit::detail
