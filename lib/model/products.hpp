#pragma once

#include "wavefit/model/device.hpp"

#include <span>
#include <string_view>

namespace wavefit::detail {

struct Product {
    std::string_view name;
    std::string_view target;
    uint32_t cus;
    uint32_t xcds;
    uint32_t shader_engines;
    uint32_t clock_mhz;
    uint32_t fp32_gflops;
    uint64_t memory_bytes;
    uint32_t bandwidth_gb_per_s;
    std::string_view partitions; ///< The modes beside SPX.
    std::string_view source;
};

std::span<const Product> products();

/// The product that a name such as "AMD Radeon PRO W7900" or "mi-300x" means, or null.
const Product* find_product(std::string_view name);

} // namespace wavefit::detail
