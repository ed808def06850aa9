// Runs the benchmarks, and prints each ratio beside its target: wavefit_bench [--json]
#include "bench/cases.hpp"
#include "model/table.hpp"
#include "support/assembly.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

namespace {

using Json = nlohmann::ordered_json;

struct Ratio {
    const char* key;
    const char* numerator;
    const char* denominator;
    double target;
    bool at_least;
};

constexpr std::array ratios{
    Ratio{"geometry_choice", "geometry/baseline", "geometry/choice", 250, true},
    Ratio{"geometry_candidates", "geometry/baseline", "geometry/candidates", 100, true},
    Ratio{"spread", "spread/baseline", "spread/ours", 30, true},
    Ratio{"spread_hard", "spread_hard/baseline", "spread_hard/ours", 1, true},
    Ratio{"clusters", "clusters/baseline", "clusters/ours", 30, true},
    Ratio{"room", "room/baseline", "room/ours", 500, true},
    Ratio{"map_instructions", "decode_map", "decode_plain", 0.4, false},
    Ratio{"plan_1d_over_peer", "plan/1d", "peer", 1, false},
    Ratio{"plan_2d_over_peer", "plan/2d_mi455x", "peer", 3, false},
    Ratio{"describe_over_peer", "describe/stream", "peer", 1, false}};

/// Keeps the least time of each benchmark's repetitions, which other load disturbs least.
class LeastTimes final : public benchmark::BenchmarkReporter {
  public:
    std::map<std::string, double> nanoseconds;

    bool ReportContext(const Context& /*context*/) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                double& least =
                    nanoseconds.try_emplace(run.run_name.function_name, run.GetAdjustedCPUTime())
                        .first->second;
                least = std::min(least, run.GetAdjustedCPUTime());
            }
        }
    }
};

void report(const std::map<std::string, double>& nanoseconds, bool as_json) {
    Json json{{"ratios", Json::object()}, {"nanoseconds", nanoseconds}};
    std::map<std::string, double> figures = nanoseconds;
    wavefit::detail::Table times({"benchmark", "ns"});
    wavefit::detail::Table code({"gfx942 kernel", "instructions", "SGPRs", "VGPRs"});
    wavefit::detail::Table verdicts({"ratio", "measured", "target", ""});
    for (const auto& [name, time] : nanoseconds) {
        times.add(name, wavefit::detail::fixed(time, 1));
    }
    for (const auto& [name, kernel] : wavefit::test::read_assembly(WAVEFIT_LISTING)) {
        figures[name] = static_cast<double>(kernel.mnemonics.size());
        json["kernels"][name] = {{"instructions", kernel.mnemonics.size()},
                                 {"sgprs", kernel.sgprs},
                                 {"vgprs", kernel.vgprs}};
        code.add(name, kernel.mnemonics.size(), kernel.sgprs, kernel.vgprs);
    }
    for (const Ratio& ratio : ratios) {
        const std::string target =
            wavefit::detail::concat(ratio.at_least ? "at least " : "at most ", ratio.target);
        if (!figures.contains(ratio.numerator) || !figures.contains(ratio.denominator)) {
            verdicts.add(ratio.key, "", target, "not run");
            continue;
        }
        const double value = figures[ratio.numerator] / figures[ratio.denominator];
        json["ratios"][ratio.key] = value;
        verdicts.add(ratio.key, wavefit::detail::fixed(value, 2), target,
                     (ratio.at_least ? value >= ratio.target : value <= ratio.target) ? "met"
                                                                                      : "MISSED");
    }
    std::cout << (as_json ? json.dump(2) + '\n'
                          : times.str() + '\n' + code.str() + '\n' + verdicts.str());
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> words{"wavefit_bench", "--benchmark_repetitions=7",
                                   "--benchmark_enable_random_interleaving=true"};
    words.insert(words.end(), argv + 1, argv + argc);
    const bool as_json = std::erase(words, "--json") != 0;
    std::vector<char*> pointers;
    pointers.reserve(words.size());
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    int count = static_cast<int>(pointers.size());
    benchmark::Initialize(&count, pointers.data());
    if (benchmark::ReportUnrecognizedArguments(count, pointers.data())) {
        return 2;
    }

    wavefit::bench::add_planner_cases();
#ifdef WAVEFIT_BENCH_HAS_HIP
    wavefit::bench::add_runtime_cases();
#endif
    LeastTimes times;
    benchmark::RunSpecifiedBenchmarks(&times);
    report(times.nanoseconds, as_json);
    return 0;
} catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return 2;
}
