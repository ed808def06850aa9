// The buffers of a GPU constraint solver, in all its modes, declared for the memory planner.
#include <wavefit/wavefit.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

namespace {

using std::uint64_t;
using wavefit::Buffer;
using wavefit::Space;

enum class Goal : unsigned char { count_all, find_one, optimise };

struct Solver {
    uint64_t variables = 100;
    uint64_t constraints = 300;
    uint64_t links_and_constants = 15'000;
    uint64_t domain_bytes = 8;
    uint64_t largest_value = 63;
    uint64_t variable_record_bytes = 16;
    uint64_t constraint_record_bytes = 32;
    uint64_t working_header_bytes = 8;
    uint64_t interval_record_bytes = 12;
    uint64_t variables_to_label = 20;
    uint64_t stack_margin = 2;
    uint64_t split_factor = 1;
    uint64_t most_linear_constants = 10;
    uint64_t most_summed_variables = 0;
    bool has_element_table = false;

    Goal goal = Goal::count_all;
    bool bitmap_domains = true;
    bool state_in_lds = true;
    bool on_gpu = true;
    bool several_devices = true;
    bool work_sharing = true;
    bool statistics = true;
    bool filtering = true;
    bool constraint_skipping = true;
};

std::vector<Buffer> buffers_of(const Solver& solver, uint64_t workgroup_size) {
    const uint64_t variables = solver.variables;
    const uint64_t store_bytes = variables * solver.domain_bytes;
    const uint64_t values = solver.largest_value + 1;
    const uint64_t depth =
        (solver.variables_to_label + 2 + solver.stack_margin) * solver.split_factor;
    const uint64_t terms = 2 * std::max({solver.most_linear_constants, solver.most_summed_variables,
                                         solver.has_element_table ? values : 0});
    const uint64_t working_bytes = solver.bitmap_domains
                                       ? solver.working_header_bytes + solver.domain_bytes
                                       : solver.interval_record_bytes;
    const std::vector state{solver.state_in_lds ? Space::lds : Space::global};
    const uint64_t counters =
        variables + std::array<uint64_t, 3>{5, 6, 8}.at(static_cast<std::size_t>(solver.goal));

    std::vector<Buffer> buffers;
    const auto add = [&](bool present, const Buffer& buffer) {
        if (present) {
            buffers.push_back(buffer);
        }
    };
    const auto table = [](const char* name, uint64_t bytes) {
        return Buffer{.name = name,
                      .bytes = bytes,
                      .read_only = true,
                      .spaces = {Space::constant, Space::global}};
    };
    // A GPU has a shared store for each work-item of one workgroup per CU.
    const auto per_store = [&](const char* name, uint64_t bytes, uint64_t each) {
        return Buffer{.name = name,
                      .bytes = bytes,
                      .bytes_per_cu = solver.on_gpu ? each * workgroup_size : 0,
                      .bytes_per_work_item = solver.on_gpu ? 0 : each};
    };
    add(true, table("links and constants", 4 * solver.links_and_constants));
    add(solver.bitmap_domains, table("starting domains", store_bytes));
    add(true, table("variable records", variables * solver.variable_record_bytes));
    add(true, table("constraint records", solver.constraints * solver.constraint_record_bytes));
    add(true, {.name = "working variables",
               .bytes_per_work_item = variables * working_bytes,
               .spaces = state});
    add(true,
        {.name = "propagation queue", .bytes_per_work_item = (variables + 3) * 2, .spaces = state});
    add(true, {.name = "backtracking stack", .bytes_per_work_item = depth * store_bytes});
    add(true, {.name = "atomic counters",
               .bytes = 4 * counters,
               .bytes_per_work_item = solver.goal == Goal::count_all ? 4U : 0U});
    add(solver.goal != Goal::count_all,
        {.name = "solutions", .bytes = store_bytes * (solver.goal == Goal::optimise ? values : 1)});
    add(solver.several_devices, {.name = "progress counters", .bytes_per_work_item = 8});
    add(solver.work_sharing, per_store("shared stores", 0, store_bytes));
    add(solver.work_sharing, per_store("shared store flags", 12, 4));
    add(solver.statistics, {.name = "statistics", .bytes_per_work_item = 56});
    add(solver.filtering, {.name = "filtered domains", .bytes = store_bytes});
    add(solver.filtering && solver.constraint_skipping,
        {.name = "filtered constraint flags", .bytes = solver.constraints});
    add(true, {.name = "scratch", .bytes_per_work_item = 4 * (terms + 2 * depth + values)});
    add(solver.constraint_skipping,
        {.name = "skip flags", .bytes_per_work_item = solver.constraints});
    return buffers;
}

} // namespace

int main() try {
    const wavefit::Device gpu = wavefit::catalog("mi210");
    const uint64_t workgroups = 208;
    const uint64_t workgroup_size = 32;
    const wavefit::MemoryRequest request{.buffers = buffers_of({}, workgroup_size)};
    const wavefit::MemoryPlan plan =
        wavefit::plan_memory(gpu, {}, request, workgroups, workgroup_size);
    const uint64_t most = wavefit::most_workgroups_in_memory(gpu, {}, request, workgroup_size);
    std::cout << wavefit::explain(plan) << "\nthe largest launch that fits has " << most
              << " workgroups\n";

    // The totals that the solver's own sizing rules give.
    const std::array<std::pair<Solver, uint64_t>, 4> modes{
        {{{}, 136'508'220},
         {{.state_in_lds = false}, 148'528'956},
         {{.goal = Goal::find_one}, 136'482'400},
         {{.goal = Goal::optimise}, 136'532'808}}};
    bool right = plan.constant_bytes == 62'400 && plan.lds_bytes == 57'792;
    for (const auto& [solver, expected_bytes] : modes) {
        const uint64_t bytes =
            wavefit::plan_memory(gpu, {}, {.buffers = buffers_of(solver, workgroup_size)},
                                 workgroups, workgroup_size)
                .global_bytes;
        std::cout << bytes << " bytes, against " << expected_bytes << '\n';
        right = right && bytes == expected_bytes;
    }
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return EXIT_FAILURE;
}
