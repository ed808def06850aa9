#include "wavefit/model/architecture.hpp"

#include "model/phrases.hpp"
#include "wavefit/model/error.hpp"

namespace wavefit {
namespace {

constexpr uint32_t kib = 1024;

// Where sources disagree, a row holds the figure that promises least; docs/model.md lists them.
constexpr const char* from_llvm = "LLVM AMDGPUBaseInfo.cpp";
constexpr const char* from_llvm_and_hip_slots =
    "LLVM AMDGPUBaseInfo.cpp; wave slots from HIP's occupancy code";
constexpr const char* from_llvm_and_hip_lds =
    "LLVM AMDGPUBaseInfo.cpp; LDS granule from HIP's ISA table";

} // namespace

const std::vector<Architecture>& architectures() {
    using enum Family;
    using enum Agprs;
    // clang-format off
    static const std::vector<Architecture> table{
        //                                  waves  VGPR          max    LDS per    LDS per    LDS
        // name     family  AGPRs     wave  /SIMD  file granule  VGPRs  unit       workgroup  granule barriers generic target
        {"gfx900",  gfx9,   none,     64,    8,     256,  4,     256,    64 * kib,  64 * kib,  512,   16, "gfx9-generic",    from_llvm_and_hip_slots},
        {"gfx906",  gfx9,   none,     64,    8,     256,  4,     256,    64 * kib,  64 * kib,  512,   16, "gfx9-generic",    from_llvm_and_hip_slots},
        {"gfx908",  gfx9,   own_file, 64,    8,     256,  4,     256,    64 * kib,  64 * kib,  512,   16, "",                from_llvm_and_hip_slots},
        {"gfx90a",  gfx9,   unified,  64,    8,     512,  8,     256,    64 * kib,  64 * kib,  512,   16, "",                from_llvm},
        {"gfx942",  gfx9,   unified,  64,    8,     512,  8,     256,    64 * kib,  64 * kib,  512,   16, "gfx9-4-generic",  from_llvm},
        {"gfx950",  gfx9,   unified,  64,    8,     512,  8,     256,   160 * kib, 160 * kib, 1280,   16, "gfx9-4-generic",  from_llvm},
        {"gfx1010", rdna,   none,     32,   20,    1024,  8,     256,   128 * kib,  64 * kib, 1024,   32, "gfx10-1-generic", from_llvm_and_hip_lds},
        {"gfx1030", rdna,   none,     32,   16,    1024, 16,     256,   128 * kib,  64 * kib, 1024,   32, "gfx10-3-generic", from_llvm_and_hip_lds},
        {"gfx1100", rdna,   none,     32,   16,    1536, 24,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1101", rdna,   none,     32,   16,    1536, 24,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1102", rdna,   none,     32,   16,    1024, 16,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1103", rdna,   none,     32,   16,    1024, 16,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1150", rdna,   none,     32,   16,    1024, 16,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1151", rdna,   none,     32,   16,    1536, 24,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1152", rdna,   none,     32,   16,    1024, 16,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1153", rdna,   none,     32,   16,    1024, 16,     256,   128 * kib,  64 * kib, 1024,   32, "gfx11-generic",   from_llvm_and_hip_lds},
        {"gfx1200", rdna,   none,     32,   16,    1536, 24,     256,   128 * kib,  64 * kib, 1024,   32, "gfx12-generic",   from_llvm_and_hip_lds},
        {"gfx1201", rdna,   none,     32,   16,    1536, 24,     256,   128 * kib,  64 * kib, 1024,   32, "gfx12-generic",   from_llvm_and_hip_lds},
        {"gfx1250", gfx125, none,     32,   16,    1024, 16,    1024,   320 * kib, 320 * kib, 2048,   16, "",                from_llvm},
    };
    // clang-format on
    return table;
}

const Architecture* find_architecture(std::string_view target) {
    const std::string name = detail::lower_case(target.substr(0, target.find(':')));
    for (const Architecture& row : architectures()) {
        if (row.name.view() == name) {
            return &row;
        }
    }
    return nullptr;
}

const Architecture& architecture(std::string_view target) {
    if (const Architecture* found = find_architecture(target)) {
        return *found;
    }
    std::vector<std::string> names;
    for (const Architecture& row : architectures()) {
        names.push_back(row.name.str());
    }
    throw Error(detail::concat(
        "unknown architecture ", detail::quote(target), "; the nearest are ",
        detail::join(detail::nearest_names(detail::lower_case(target), names, 3), ", ")));
}

} // namespace wavefit
