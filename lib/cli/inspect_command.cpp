#include "cli/subjects.hpp"
#include "model/phrases.hpp"
#include "model/validation.hpp"

#include <iomanip>
#include <set>

namespace wavefit::cli {
namespace {

using detail::concat;

/// Prints kernels as they are read, so that a library of any size takes little memory.
class Inspection {
  public:
    Inspection(const Arguments& arguments, std::ostream& out)
        : arguments_(arguments), out_(out), as_json_(arguments.has("--json")),
          filter_(arguments.text("--filter")), least_percent_(least_percent(arguments)) {
        if (arguments.has("--device")) {
            target_ = architecture_named(arguments.text("--device"));
            features_ = features_named(arguments.text("--device"));
            detail::require_range("--workgroup", arguments.shape("--workgroup").count(), 1,
                                  max_workgroup_size);
        } else {
            arguments.forbid({"--min-occupancy", "--workgroup", "--dynamic-lds"}, "needs --device");
        }
    }

    void add(const io::CompiledKernel& compiled) {
        targets_.insert(printable(compiled.target));
        if (target_ &&
            (!io::runs_on(compiled.target, *target_) || has_opposite_feature(compiled))) {
            return;
        }
        has_code_ = true;
        const std::string readable = io::demangled(compiled.name);
        if (readable.find(filter_) == std::string::npos &&
            compiled.name.find(filter_) == std::string::npos) {
            return;
        }

        const std::optional<Rating> rating =
            target_ ? std::optional(rate(*target_, compiled.kernel)) : std::nullopt;
        failures_ += rating && !rating->passes ? 1U : 0U;
        pending_ += as_json_ ? json_entry(compiled, readable, rating)
                             : table_entry(compiled, readable, rating);
        ++listed_;
        // Held back at first, so that a small corrupt file prints nothing but its error.
        if (constexpr std::size_t held_bytes = std::size_t{4} << 20; pending_.size() > held_bytes) {
            out_ << pending_;
            pending_.clear();
        }
    }

    bool finish() {
        const std::string file = detail::quote(arguments_.text("file"));
        if (target_ && !has_code_) {
            std::vector parts = features_;
            parts.insert(parts.begin(), target_->name.str());
            const std::string wanted = detail::join(parts, ":");
            throw Error(concat(file, " has no kernel for ", wanted,
                               targets_.empty() ? "" : ", only for ",
                               detail::join({targets_.begin(), targets_.end()}, ", "),
                               "; compile with --offload-arch=", wanted));
        }
        if (listed_ == 0 && !filter_.empty()) {
            throw Error(concat("no kernel of ", file, " matches ", detail::quote(filter_),
                               "; drop --filter to see their names"));
        }
        out_ << pending_;
        if (as_json_) {
            out_ << (listed_ == 0 ? "{\n  \"kernels\": [" : "")
                 << "\n  ],\n  \"passed\": " << Json(failures_ == 0) << "\n}\n";
        } else {
            out_ << detail::counted(listed_, "kernel")
                 << (arguments_.has("--min-occupancy")
                         ? concat(", ", failures_, " under ", least_percent_, '%')
                         : "")
                 << '\n';
        }
        return failures_ == 0;
    }

  private:
    struct Rating {
        uint64_t workgroup_size;
        Occupancy occupancy;
        std::optional<OccupancyStep> step;
        bool passes;
    };

    static double least_percent(const Arguments& arguments) {
        const std::string text = arguments.text("--min-occupancy", "0");
        std::istringstream in(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
        double percent = 0;
        if (!(in >> percent) || !in.eof() || percent < 0 || percent > 100 ||
            (percent > 0 && percent < 1)) {
            throw Error("--min-occupancy: " + detail::quote(text) +
                        " is no percentage from 1 to 100; write it as in 37.5");
        }
        return percent;
    }

    /// Code that leaves a feature unstated runs with either setting.
    [[nodiscard]] bool has_opposite_feature(const io::CompiledKernel& compiled) const {
        return std::ranges::any_of(features_, [&](std::string feature) {
            feature.back() = feature.back() == '+' ? '-' : '+';
            return compiled.target.find(feature) != std::string::npos;
        });
    }

    [[nodiscard]] Rating rate(const Architecture& target, const Kernel& kernel) const {
        // A launch bound is usually the size that its author launches.
        uint64_t size = kernel.launch_bound < max_workgroup_size ? kernel.launch_bound : 256;
        if (arguments_.has("--workgroup")) {
            size = std::min<uint64_t>(arguments_.shape("--workgroup").count(), kernel.launch_bound);
        }
        size = kernel.required_workgroup.value_or(size).count();
        const uint64_t dynamic_bytes = arguments_.bytes("--dynamic-lds").value_or(0);
        const Occupancy found = occupancy(target, kernel, size, dynamic_bytes);
        return {size, found, next_step(target, kernel, size, dynamic_bytes),
                100.0 * found.waves_per_unit >= least_percent_ * found.wave_slots_per_unit};
    }

    [[nodiscard]] std::string json_entry(const io::CompiledKernel& compiled,
                                         const std::string& readable,
                                         const std::optional<Rating>& rating) const {
        const Kernel& kernel = compiled.kernel;
        Json entry;
        entry["name"] = compiled.name;
        entry["demangled"] = readable;
        entry["target"] = compiled.target;
        for (const auto& [key, count] : {std::pair{"vgprs", compiled.vgprs},
                                         {"agprs", compiled.agprs},
                                         {"sgprs", compiled.sgprs},
                                         {"allocated_vgprs", compiled.allocated_vgprs},
                                         {"lds", kernel.lds_bytes},
                                         {"scratch", kernel.scratch_bytes},
                                         {"wave", kernel.wave_size},
                                         {"launch_bound", kernel.launch_bound},
                                         {"vgpr_spills", compiled.vgpr_spills},
                                         {"sgpr_spills", compiled.sgpr_spills}}) {
            entry[key] = count;
        }
        entry["dynamic_stack"] = kernel.dynamic_stack;
        entry["cu_mode"] = kernel.cu_mode;
        entry["cluster"] = json_of(kernel.cluster);
        if (rating) {
            entry["workgroup_size"] = rating->workgroup_size;
            entry["occupancy"] = json_of(rating->occupancy);
            entry["next_step"] = rating->step ? Json(to_string(*rating->step)) : Json();
            entry["passed"] = rating->passes;
        }
        return (listed_ == 0 ? "{\n  \"kernels\": [\n    " : ",\n    ") +
               io::detail::dump_on_one_line(entry);
    }

    [[nodiscard]] std::string table_entry(const io::CompiledKernel& compiled,
                                          const std::string& readable,
                                          const std::optional<Rating>& rating) const {
        const auto row = [](const auto& target, const auto& name, const auto&... counts) {
            return concat(std::left, std::setw(24), target, std::right,
                          (concat(std::setw(8), counts) + ...), "  ", name, '\n');
        };
        const Kernel& kernel = compiled.kernel;
        std::string text = listed_ == 0 ? row("target", "kernel", "VGPRs", "SGPRs", "LDS",
                                              "scratch", "spills", "wave", "bound")
                                        : "";
        text += row(printable(compiled.target), printable(readable), compiled.allocated_vgprs,
                    compiled.sgprs, kernel.lds_bytes,
                    concat(kernel.scratch_bytes, kernel.dynamic_stack ? "+" : ""),
                    uint64_t{compiled.vgpr_spills} + compiled.sgpr_spills, kernel.wave_size,
                    kernel.launch_bound);
        if (rating) {
            text += concat(rating->passes ? "    " : "LOW ", "at ", rating->workgroup_size, ": ",
                           to_string(rating->occupancy),
                           rating->step ? "; " + to_string(*rating->step) : "", '\n');
        }
        if (rating && kernel.vgprs > compiled.vgprs + 8) {
            text += concat(
                "    the code uses ", compiled.vgprs,
                " VGPRs; the compiler reserves more to match its LDS or amdgpu_waves_per_eu\n");
        }
        return text;
    }

    const Arguments& arguments_;
    std::ostream& out_;
    bool as_json_;
    std::string filter_;
    double least_percent_;
    std::optional<Architecture> target_;
    std::vector<std::string> features_;
    std::set<std::string> targets_;
    std::string pending_;
    bool has_code_ = false;
    uint64_t listed_ = 0;
    uint64_t failures_ = 0;
};

bool run_inspect(const Arguments& arguments, std::ostream& out) {
    Inspection inspection(arguments, out);
    io::for_each_kernel(arguments.text("file"),
                        [&](const io::CompiledKernel& compiled) { inspection.add(compiled); });
    return inspection.finish();
}

} // namespace

Command inspect_command() {
    return {
        "inspect",
        "List the kernels of a compiled file, with their occupancy",
        {{"file", "FILE", "A code object, bundle, executable, library, object or archive",
          Option::Kind::required},
         {"--device", "DEVICE", "A device or a gfx name: show its kernels, with occupancy"},
         {"--filter", "TEXT", "Only kernels whose name holds this"},
         {"--workgroup", "SHAPE",
          "Rate at this size, or a lower launch bound; by default the bound, or 256"},
         {"--dynamic-lds", "BYTES", "Rate with this dynamic LDS"},
         {"--min-occupancy", "PERCENT", "Exit with 1 if a kernel fills fewer of the wave slots"}},
        {"libmine.so", "libmine.so --device gfx942 --filter gemm --min-occupancy 50"},
        run_inspect};
}

} // namespace wavefit::cli
