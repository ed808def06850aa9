#include "probe/kernels.hpp"

#include <cstring> // Some rocPRIM releases use it without including it.
#include <hip/hip_runtime.h>
#include <rocprim/rocprim.hpp>

namespace wavefit::probe::detail {

struct TallyOfWord {
    const uint32_t* words;
    uint64_t elements;

    __host__ __device__ Tally operator()(uint64_t index) const {
        constexpr uint32_t seen_bits = 0x5555'5555U;
        const uint64_t first = index * Marks::elements_per_word;
        const uint32_t real = elements - first >= Marks::elements_per_word
                                  ? seen_bits
                                  : seen_bits & ((1U << (2 * (elements - first))) - 1);
        const uint32_t missed = ~words[index] & real;
        const uint32_t repeated = (words[index] >> 1) & real;
        return {static_cast<uint64_t>(__builtin_popcount(missed)),
                static_cast<uint64_t>(__builtin_popcount(repeated)),
                (missed | repeated) == 0
                    ? Tally{}.first_offender
                    : first + static_cast<uint64_t>(__builtin_ctz(missed | repeated)) / 2};
    }
};

struct SumOfTallies {
    __host__ __device__ Tally operator()(const Tally& a, const Tally& b) const {
        return {a.missed + b.missed, a.repeated + b.repeated,
                wavefit::detail::smaller(a.first_offender, b.first_offender)};
    }
};

hipError_t tally_marks(void* workspace, std::size_t& workspace_bytes, const uint32_t* words,
                       uint64_t elements, Tally* tally, hipStream_t stream) {
    const auto tallies = rocprim::make_transform_iterator(
        rocprim::make_counting_iterator(uint64_t{0}), TallyOfWord{words, elements});
    return rocprim::reduce(workspace, workspace_bytes, tallies, tally, Tally{},
                           wavefit::detail::ceil_div<uint64_t>(elements, Marks::elements_per_word),
                           SumOfTallies{}, stream);
}

} // namespace wavefit::probe::detail
