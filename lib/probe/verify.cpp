#include "wavefit/probe/verify.hpp"

#include "hip/context.hpp"
#include "model/phrases.hpp"
#include "probe/kernels.hpp"
#include "probe/loaded_code.hpp"
#include "wavefit/hip/device.hpp"
#include "wavefit/plan/clusters.hpp"
#include "wavefit/probe/coverage.hpp"
#include "wavefit/probe/membership.hpp"
#include "wavefit/probe/residency.hpp"

#include <algorithm>

namespace wavefit::probe {
namespace {

using wavefit::detail::concat;

struct CoverageCase {
    const char* name;
    Request request;
    bool takes_map = true;
};

std::vector<CoverageCase> coverage_cases() {
    const Shape plane{173, 101};
    const Shape tile{16, 8};
    return {
        {"no work", {.extent = 0}},
        {"1D, direct", {.extent = 20'011}},
        {"1D, three workgroups", {.extent = 20'011, .max_workgroups = 3}},
        {"3D, negative origin", {.extent = {37, 19, 11}, .origin = {-5, -1, 7}}},
        {"automatic order", {.extent = plane, .tile = tile}},
        {"flat, ragged snake",
         {.extent = plane, .tile = tile, .strategy = Strategy::flat, .order = Order::snake_x(4)}},
        {"by-cu, y-fastest",
         {.extent = plane, .tile = tile, .strategy = Strategy::by_cu, .order = Order::y_fastest()}},
        {"spread, grouped, remapped",
         {.extent = {61, 50, 3},
          .tile = tile,
          .strategy = Strategy::spread,
          .order = Order::grouped_y(3),
          .xcd_remap = true}},
        {"persistent, strided snake",
         {.extent = plane,
          .tile = tile,
          .strategy = Strategy::persistent,
          .order = Order::snake_y(5),
          .xcd_remap = true,
          .max_workgroups = 17}},
        {"padded clusters", {.extent = {75, 23}, .tile = tile, .cluster = {2, 2}}},
        {"padded clusters, strided",
         {.extent = plane, .tile = tile, .cluster = {3, 2}, .max_workgroups = 24}},
        {"blockIdx kernel", {.extent = plane}, false},
        {"blockIdx kernel, grid-stride",
         {.extent = plane, .indexing = {.strides = {true, true, true}}, .max_workgroups = 5},
         false}};
}

/// Asked of the file, because some runtimes abort the process over a kernel with no code.
void require_code_for(const Device& gpu) {
    const auto runs_here = [&](const io::CompiledKernel& kernel) {
        return io::runs_on(kernel.target, gpu.architecture);
    };
    if (std::ranges::none_of(
            detail::kernels_beside(reinterpret_cast<const void*>(detail::mark_by_map())),
            runs_here)) {
        const std::string target = printable(gpu.architecture.name.view());
        throw Error(concat("this build's probes have no code for ", target,
                           "; configure with -DGPU_TARGETS=", target));
    }
}

Verdict verdict_of(bool passed) { return passed ? Verdict::passed : Verdict::failed; }

void check_coverage(Check& check, const Device& gpu, const CoverageCase& one) {
    if (one.request.cluster.value_or(Shape{}).count() > cluster_limit(gpu)) {
        check = {check.name, Verdict::not_supported, 0, 0,
                 "no clusters on this device or in this HIP"};
        return;
    }
    const Coverage found = coverage(nullptr, plan(gpu, {.takes_map = one.takes_map}, one.request));
    check = {check.name, verdict_of(static_cast<bool>(found)), found.elements,
             found.elements - found.missed - found.repeated, to_string(found)};
}

void check_residency(Check& check, const Device& gpu, const ResidencyTrial& trial) {
    if (const Guarantee possible = guarantee(gpu, {}); !possible) {
        check = {check.name, Verdict::not_supported, 0, 0, explain(possible)};
        return;
    }
    const Residency found = residency(nullptr, trial);
    check = {check.name, verdict_of(static_cast<bool>(found)), found.promised, found.observed,
             concat(found.observed, " of ", found.promised, " workgroups resident at once")};
}

void check_membership(Check& check, const Shape& cluster) {
    const Membership found = membership(nullptr, cluster);
    check = {check.name,
             found.supported ? verdict_of(found.in_place == found.workgroups)
                             : Verdict::not_supported,
             found.workgroups, found.in_place,
             found.supported ? concat(found.in_place, " of ", found.workgroups,
                                      " workgroups in their planned cluster")
                             : "no such clusters on this device or in this HIP"};
}

} // namespace

Verification verify(int ordinal, const std::function<void(const Check&)>& progress) {
    const Device gpu = hip::device(ordinal);
    require_code_for(gpu);
    hip::detail::Versions versions;
    hip::detail::runtime().versions(versions).or_throw();
    Verification report{gpu, versions.headers, versions.runtime, versions.driver};

    const auto run = [&](const std::string& name, const auto& probe) {
        Check& check = report.checks.emplace_back(Check{name});
        try {
            hip::detail::on_device(hip::detail::runtime(), ordinal, [&] { probe(check); });
        } catch (const Error& error) {
            check = {name, Verdict::failed, 0, 0, error.what()};
        }
        if (progress) {
            progress(check);
        }
    };
    for (const CoverageCase& one : coverage_cases()) {
        run(concat("coverage: ", one.name), [&](Check& check) { check_coverage(check, gpu, one); });
    }
    const std::array<std::pair<const char*, ResidencyTrial>, 4> trials{
        {{"wave slots", {.workgroup_size = 512}},
         {"LDS", {.lds_bytes = 13'000}},
         {"VGPRs", {.vgprs = 128}},
         {"SGPRs", {.sgprs = 92}}}};
    for (const auto& trial : trials) {
        run(concat("residency: ", trial.first),
            [&](Check& check) { check_residency(check, gpu, trial.second); });
    }
    for (const Shape& cluster : {Shape{2, 2}, Shape{4, 2, 2}}) {
        run("membership: " + wavefit::to_string(cluster),
            [&](Check& check) { check_membership(check, cluster); });
    }
    return report;
}

} // namespace wavefit::probe
