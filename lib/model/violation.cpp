#include "wavefit/model/violation.hpp"

#include "model/phrases.hpp"

#include <array>

namespace wavefit {
namespace {

/// In the texts, $S, $V, $L, $N and $R stand for subject, value, limit, nearest and reason.
struct Wording {
    std::string_view name;
    std::string_view problem;
    std::string_view repair;
};

constexpr std::string_view over_limit = "$S is $V, over the limit of $L";

/// In the order of `Rule`.
constexpr std::array wordings{
    Wording{"too_small", "$S is $V, under the least of $L", "use $N or more"},
    Wording{"too_large", over_limit, "use $N or less"},
    Wording{"unsupported_value", "$S is $V, which is not offered here", "use $N"},
    Wording{"zero_dimension", "$S is 0, under the least of 1",
            "use 1 or more; with no work, skip the launch"},
    Wording{"workgroup_size", over_limit, "use at most $N work-items$R"},
    Wording{"launch_bound", "$S is $V, over the kernel's launch bound of $L",
            "use at most $N work-items, or raise __launch_bounds__"},
    Wording{"required_workgroup", "$S is $V, but the kernel was compiled for $L", "use $N"},
    Wording{"grid_size", "$S is $V workgroups, over the limit of $L",
            "launch at most $N on this axis and stride over the rest, or let the kernel take a "
            "TileMap"},
    Wording{"work_items_per_axis", "$S is $V workgroups; more than $L make over 2^32-1 work-items",
            "launch at most $N on this axis and stride over the rest, or let the kernel take a "
            "TileMap"},
    Wording{"lds", "$S is $V bytes, over the limit of $L", "use at most $N bytes $R"},
    Wording{"registers", "$S is $V, but a unit has registers for only $L work-items of this kernel",
            "use at most $N work-items, or compile with that launch bound"},
    Wording{"cluster_size", "$S is $V workgroups, over this device's limit of $L", "$R"},
    Wording{"cluster_multiple", "$S is $V, no multiple of the cluster's $L",
            "launch $N, with a kernel that $R, as one with a TileMap does"},
    Wording{"cluster_compiled", "$S is $V, but the kernel was compiled for $L, which HIP would use",
            "use $N"},
    Wording{"cluster_cooperative",
            "$S is $V workgroups, and a cooperative launch would silently make it $L",
            "drop the cluster or the cooperative launch"},
    Wording{"cooperative_support", "this device has no cooperative launch",
            "use the persistent strategy with a barrier of your own"},
    Wording{"cooperative_limit", "$S is $V workgroups, but only $L can be resident",
            "launch at most $N and stride over the rest, or lower the kernel's footprint"},
    Wording{"needs_map", "a kernel that reads blockIdx cannot be given $S",
            "leave it out, or let the kernel take a TileMap"},
    Wording{"needs_workgroup",
            "a kernel that reads blockIdx is written for one workgroup shape per tile",
            "state the workgroup along with the tile"},
    Wording{"index_range", "$S takes the kernel's index up to $V, over its type's limit of $L",
            "index with $N bits and say so in the request, or let the kernel take a TileMap"},
    Wording{"max_workgroups", "$S needs $V workgroups, over the cap of $L", "$R"},
    Wording{"grid_capacity", "there are $V tiles, but the largest grid holds $L",
            "use at most $N tiles, or a plan with a TileMap, which strides"},
    Wording{"room", "$S needs room for $V workgroups, and there is room for $L", "$R"},
    Wording{"guarantee", "residency is not guaranteed", "$R"},
    Wording{"memory_budget", "$S is $V bytes, over the budget of $L", "$R"},
    Wording{"largest_allocation", "$S is $V bytes, over the largest allocation of $L", "$R"},
    Wording{"device_capacity", "$S has $V items on its axis, but the devices hold only $L",
            "add memory or devices that have code, use a smaller granule, or do the work in passes "
            "of at most $N"},
    Wording{"wrong_kernel", "the plan was made for another kernel",
            "plan with the handle that you launch"},
    Wording{"wrong_device",
            "the plan was made for another device: $S is $V in the plan and $L for the kernel",
            "plan and describe with the same device"},
    Wording{"wrong_architecture", "the plan was made for a device of another architecture",
            "plan and describe with the same device"},
    Wording{"needs_launch", "<<<>>> cannot make $S", "use wavefit::hip::launch"},
    Wording{"cluster_runtime", "this build's HIP has no cluster launch, and $S is $V workgroups",
            "build against HIP 7.15 or later, or plan without a cluster"},
    Wording{"cluster_capture", "HIP would drop the cluster of $V workgroups under stream capture",
            "launch outside the capture, compile the cluster into the kernel, or load the kernel "
            "from a module"},
    Wording{"packed_arguments", "$S is $V, against a limit of $L", "$R"},
    Wording{"runtime_call", "$S failed with $R ($V)", "see HIP's documentation of that status"},
    Wording{
        "total_work_items",
        "the launch has $V workgroups; more than $L make over 2^32-1 work-items in all",
        "launch at most $N and stride over the rest: wrong results have been reported beyond that"},
    Wording{"cluster_axis", "$S is $V; the compiler allows $L, and more is untested",
            "use at most $N"},
    Wording{"scratch", "$S is $V bytes, over the $L that the runtime keeps mapped",
            "cut the kernel's scratch to $N bytes per work-item, or launch fewer workgroups"},
};
static_assert(wordings.size() == static_cast<std::size_t>(Rule::scratch) + 1);

const Wording& wording_of(Rule rule) { return wordings.at(static_cast<std::size_t>(rule)); }

std::string value_in_words(const Violation& violation) {
    const bool may_be_negative = violation.rule == Rule::too_large && violation.value > max_count;
    if (!may_be_negative) {
        return std::to_string(violation.value);
    }
    return violation.value == ~uint64_t{0}
               ? "-1, or 2^64-1 or more"
               : detail::concat(violation.value, " (", static_cast<int64_t>(violation.value),
                                " if signed)");
}

std::string filled_in(std::string_view pattern, const Violation& violation) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '$') {
            text += pattern[i];
            continue;
        }
        switch (pattern[++i]) {
        case 'S': text += violation.subject; break;
        case 'V': text += value_in_words(violation); break;
        case 'L': text += std::to_string(violation.limit); break;
        case 'N': text += std::to_string(violation.nearest); break;
        default: text += violation.reason; break;
        }
    }
    return text;
}

} // namespace

std::string_view to_string(Rule rule) { return wording_of(rule).name; }

std::string repair(const Violation& violation) {
    return filled_in(wording_of(violation.rule).repair, violation);
}

std::string to_string(const Violation& violation) {
    return detail::concat(to_string(violation.rule), ": ",
                          filled_in(wording_of(violation.rule).problem, violation), "; ",
                          repair(violation));
}

} // namespace wavefit
