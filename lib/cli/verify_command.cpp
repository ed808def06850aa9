#include "cli/command.hpp"
#include "cli/live.hpp"
#include "model/phrases.hpp"
#include "wavefit/model/version.hpp"

#include <iomanip>
#include <sys/utsname.h>

namespace wavefit::cli {
namespace {

std::string dotted(int hip_version) {
    return detail::concat(hip_version / 10'000'000, '.', hip_version / 100'000 % 100, '.',
                          hip_version % 100'000);
}

/// The variables that change what a launch may use.
Json relevant_environment() {
    Json variables = Json::object();
    for (const char* name : {"HSA_CU_MASK", "ROC_GLOBAL_CU_MASK", "GPU_ENABLE_WGP_MODE",
                             "GPU_MAX_HW_QUEUES", "HSA_COOP_CU_COUNT", "HSA_OVERRIDE_GFX_VERSION",
                             "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
        if (const char* value = std::getenv(name)) {
            variables[name] = value;
        }
    }
    return variables;
}

bool run_verify(const Arguments& arguments, std::ostream& out) {
    const auto ordinal = static_cast<int>(
        io::parse_count(arguments.text("--device", "0"), "--device (a live ordinal)", 1U << 16));
    Json checks = Json::array();
    const probe::Verification report = verify_live(ordinal, [&](const probe::Check& check) {
        checks.push_back({{"name", check.name},
                          {"status", to_string(check.verdict)},
                          {"promised", check.promised},
                          {"observed", check.observed},
                          {"detail", check.detail}});
        if (!arguments.has("--json")) {
            out << std::left << std::setw(15) << to_string(check.verdict) << std::setw(40)
                << check.name << check.detail << '\n'
                << std::flush;
        }
    });

    utsname system{};
    uname(&system);
    const Json versions{{"wavefit", version},
                        {"hip_headers", dotted(report.hip_headers_version)},
                        {"hip_runtime", dotted(report.hip_runtime_version)},
                        {"hip_driver", dotted(report.hip_driver_version)},
                        {"compiler", __VERSION__},
                        {"linux", std::string(system.release)}};
    return answer(arguments, out,
                  {{"passed", report.passed()},
                   {"versions", versions},
                   {"environment", relevant_environment()},
                   {"device", json_of(report.device)},
                   {"checks", checks}},
                  detail::concat(report.passed() ? "passed" : "FAILED", " on ",
                                 printable(report.device.name.view()), " (",
                                 printable(report.device.architecture.name.view()), ") with HIP ",
                                 dotted(report.hip_runtime_version), '\n'),
                  report.passed());
}

} // namespace

Command verify_command() {
    return {"verify",
            "Check coverage, residency and clusters on a live, idle GPU",
            {{"--device", "N", "HIP's ordinal (0)"}},
            {"--device 1", "--json"},
            run_verify};
}

} // namespace wavefit::cli
