#include "model/products.hpp"

#include "model/phrases.hpp"

#include <array>

namespace wavefit::detail {
namespace {

constexpr uint64_t gib = uint64_t{1} << 30;
constexpr uint64_t gb = 1'000'000'000;

// "ROCm" is its GPU specification table (CUs, memory) with rocprofiler-compute's (XCDs,
// partitions). "IREE" is its table of AMD's peak FP32 rates and bandwidths.
// clang-format off
constexpr std::array product_table{
    //      name         target     CUs XCDs SEs  MHz   GFLOPS  memory     GB/s   partitions     source
    Product{"mi50",      "gfx906",   60, 1,  4, 1725,  13'300,  16 * gib,  1024, "",            "ROCm, the smaller model; SEs, clock, rate and bandwidth unverified"},
    Product{"mi100",     "gfx908",  120, 1,  8, 1500,  23'100,  32 * gib,  1230, "",            "ROCm, IREE; SEs unverified"},
    Product{"mi210",     "gfx90a",  104, 1,  8, 1700,  22'600,  64 * gib,  1600, "",            "ROCm, IREE"},
    Product{"mi250x",    "gfx90a",  110, 1,  8, 1700,  23'950,  64 * gib,  1600, "",            "ROCm, IREE; one of the two dies"},
    Product{"mi300a",    "gfx942",  228, 6, 24, 2100, 122'600, 128 * gib,  5300, "dpx tpx cpx", "ROCm, IREE"},
    Product{"mi300x",    "gfx942",  304, 8, 32, 2100, 163'400, 192 * gib,  5300, "dpx qpx cpx", "ROCm, IREE"},
    Product{"mi308x",    "gfx942",   80, 4, 16, 1420,  29'000, 192 * gib,  5300, "dpx cpx",     "IREE; SEs and memory unverified"},
    Product{"mi325x",    "gfx942",  304, 8, 32, 2100, 163'400, 256 * gib,  6000, "dpx qpx cpx", "ROCm, IREE; bandwidth from the trade press"},
    Product{"mi350x",    "gfx950",  256, 8, 32, 2200, 144'200, 288 * gib,  8000, "dpx qpx cpx", "ROCm, IREE"},
    Product{"mi355x",    "gfx950",  256, 8, 32, 2400, 157'300, 288 * gib,  8000, "dpx qpx cpx", "ROCm, IREE"},
    Product{"mi455x",    "gfx1250", 256, 8, 16, 2400, 315'000, 432 * gb,  23300, "",            "AMD at Hot Chips 2026; SEs from AMD's emulator"},
    Product{"rx6900xt",  "gfx1030",  80, 1,  4, 2250,  23'040,  16 * gib,   512, "",            "ROCm; SEs, clock, rate and bandwidth unverified"},
    Product{"rx7900xtx", "gfx1100",  96, 1,  6, 2500,  61'400,  24 * gib,   960, "",            "ROCm; clock and bandwidth from the trade press, rate derived"},
    Product{"w7900",     "gfx1100",  96, 1,  6, 2495,  61'300,  48 * gib,   864, "",            "ROCm; clock unverified, rate derived"},
    Product{"rx9070xt",  "gfx1201",  64, 1,  4, 2970,  48'700,  16 * gib,   640, "",            "ROCm, IREE"},
    Product{"r9700",     "gfx1201",  64, 1,  4, 2920,  47'800,  32 * gib,   640, "",            "ROCm, IREE"},
    Product{"8060s",     "gfx1151",  40, 1,  2, 2900,  29'700,   0,         256, "",            "public device dumps; rate derived from the clock; uses system memory"},
};
// clang-format on

} // namespace

std::span<const Product> products() { return product_table; }

const Product* find_product(std::string_view name) {
    std::string key = lower_case(name);
    std::erase_if(key, [](char letter) {
        return letter == ' ' || letter == '-' || letter == '_' || letter == '\t';
    });
    for (const std::string_view word : {"(tm)", "\u2122", "amd", "instinct", "radeon", "graphics",
                                        "aipro", "pro", "dualslot", "oam", "/mi250"}) {
        if (const std::size_t at = key.find(word); at != std::string::npos) {
            key.erase(at, word.size());
        }
    }
    for (const Product& product : product_table) {
        if (key == product.name || "rx" + key == product.name) {
            return &product;
        }
    }
    return nullptr;
}

} // namespace wavefit::detail
