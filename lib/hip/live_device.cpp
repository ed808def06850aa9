#include "hip/live_device.hpp"

#include "model/cu_mask.hpp"
#include "model/products.hpp"

#include <algorithm>

namespace wavefit::hip::detail {
namespace {

using wavefit::detail::Product;

/// For a target that is not in the table, a multiprocessor counts as one CU. The rest is cautious,
/// and `describe` adds the runtime's own occupancy.
Architecture architecture_from(const DeviceFacts& facts) {
    if (const Architecture* known = find_architecture(facts.target)) {
        return *known;
    }
    return {.name = facts.target.substr(0, facts.target.find(':')),
            .wave_size = facts.wave_size,
            .waves_per_simd = std::max(1U, facts.work_items_per_multiprocessor /
                                               std::max(1U, 4 * facts.wave_size)),
            .vgpr_file = 65536,
            .max_vgprs = 1024,
            .lds_bytes_per_unit = facts.lds_bytes_per_workgroup,
            .lds_bytes_per_workgroup = facts.lds_bytes_per_workgroup,
            .lds_granule_bytes = 2048,
            .source = "the HIP runtime"};
}

/// A catalogued product gives the rates of its CUs; the driver's clock is not the boost clock.
void set_rates(Device& device, const DeviceFacts& facts) {
    const Product* product = wavefit::detail::find_product(facts.name);
    if (product != nullptr && product->target == device.architecture.name.view()) {
        device.fp32_gflops = product->fp32_gflops * device.cus / product->cus;
        device.bandwidth_gb_per_s =
            product->bandwidth_gb_per_s * std::min(device.cus, product->cus) / product->cus;
        return;
    }
    uint64_t flops_per_cycle = 128;
    for (const Product& relative : wavefit::detail::products()) {
        if (relative.target == device.architecture.name.view()) {
            flops_per_cycle =
                uint64_t{1000} * relative.fp32_gflops / relative.cus / relative.clock_mhz;
        }
    }
    device.fp32_gflops =
        static_cast<uint32_t>(flops_per_cycle * device.cus * device.clock_mhz / 1000);
    device.bandwidth_gb_per_s = static_cast<uint32_t>(uint64_t{2} * facts.memory_clock_khz *
                                                      facts.memory_bus_bits / 8'000'000);
}

bool may_have_several_xcds(const Architecture& architecture) {
    const auto has_several = [&](const Product& product) {
        return product.target == architecture.name.view() && product.xcds > 1;
    };
    return architecture.family == Family::unknown ||
           std::ranges::any_of(wavefit::detail::products(), has_several);
}

Device unmasked_device(int ordinal, const DeviceFacts& facts, uint32_t cus_per_multiprocessor,
                       bool launches_clusters) {
    // Versions report 65536 or 2^31-1 for y and z, but some launch packets hold 16 bits.
    constexpr uint64_t portable_axis = 65535;
    const Architecture target = architecture_from(facts);
    const uint32_t cus =
        std::max(facts.physical_multiprocessors, facts.multiprocessors) * cus_per_multiprocessor;
    const uint32_t engines = std::max(1U, facts.shader_engines);
    Device device{.name = (facts.name.empty() ? facts.target : facts.name).substr(0, 95),
                  .architecture = target,
                  .cus = cus,
                  .physical_cus = cus,
                  .xcds = std::clamp(facts.xcds, 1U, max_device_xcds),
                  .xcds_known = facts.xcds != 0 ? facts.xcds <= max_device_xcds
                                                : !may_have_several_xcds(target),
                  .shader_engines = engines,
                  .max_cluster_size =
                      facts.clusters && launches_clusters ? std::max(1U, cus / engines) : 1,
                  .cooperative = facts.cooperative,
                  .max_grid = {facts.max_grid.x, std::min(facts.max_grid.y, portable_axis),
                               std::min(facts.max_grid.z, portable_axis)},
                  .memory_bytes = facts.memory_bytes,
                  .clock_mhz = facts.clock_khz / 1000,
                  .ordinal = ordinal};
    set_rates(device, facts);
    return device;
}

bool has_bit(std::span<const uint32_t> words, uint32_t bit) {
    return bit / 32 < words.size() && ((words[bit / 32] >> (bit % 32)) & 1U) != 0;
}

} // namespace

LiveDevice::LiveDevice(int ordinal, const DeviceFacts& facts, const MaskWords& null_stream_mask,
                       bool launches_clusters)
    : cus_per_multiprocessor_(
          architecture_from(facts).family == Family::rdna && facts.wgp_mode ? 2 : 1),
      hidden_cu_mask_(facts.hidden_cu_mask), null_stream_mask_(null_stream_mask),
      unmasked_(unmasked_device(ordinal, facts, cus_per_multiprocessor_, launches_clusters)),
      whole_(masked(null_stream_mask)) {}

Device LiveDevice::masked(const MaskWords& mask) const {
    // The mask is the truth: under a global one, HIP's own count on RDNA is halved once too often.
    const uint32_t cus_per_unit = unmasked_.architecture.family == Family::rdna ? 2 : 1;
    const auto is_enabled = [&](uint32_t cu) {
        return has_bit(mask, cu / cus_per_multiprocessor_) &&
               (hidden_cu_mask_.empty() || has_bit(hidden_cu_mask_, cu));
    };
    MaskWords units = mask;
    if (cus_per_unit != cus_per_multiprocessor_ || !hidden_cu_mask_.empty()) {
        units = {};
        for (uint32_t unit = 0;
             unit < std::min<std::size_t>(unmasked_.cus / cus_per_unit, 32 * units.size());
             ++unit) {
            units[unit / 32] |=
                (is_enabled(unit * cus_per_unit) && is_enabled((unit + 1) * cus_per_unit - 1) ? 1U
                                                                                              : 0U)
                << (unit % 32);
        }
    }
    Device device = unmasked_;
    wavefit::detail::apply_cu_mask(device, units, cus_per_unit);
    return device;
}

} // namespace wavefit::hip::detail
