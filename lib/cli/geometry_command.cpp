#include "cli/command.hpp"
#include "model/table.hpp"
#include "wavefit/plan/geometry.hpp"

namespace wavefit::cli {
namespace {

enum class Ranking : unsigned char { wave, fill };

bool run_geometry(const Arguments& arguments, std::ostream& out) {
    const Shape extent = arguments.shape("--extent");
    const bool by_fill =
        arguments.choice("--ranking", {"wave", "fill"}, Ranking::wave) == Ranking::fill;
    const GeometryCaps usual;
    const uint32_t budget = arguments.count32("--budget", usual.budget);
    const GeometryCaps caps{.budget = budget,
                            .wave_size =
                                arguments.count32("--wave", by_fill ? 32 : usual.wave_size),
                            .preferred = arguments.count32("--preferred", usual.preferred),
                            .max_x = arguments.count32("--max-x", std::max(budget, usual.max_x)),
                            .max_y = arguments.count32("--max-y", std::max(budget, usual.max_y)),
                            .floor_x = arguments.count32("--floor-x", usual.floor_x),
                            .fill = io::parse_fraction(arguments.text("--fill", "3/4"), "--fill")};
    const bool is_1d = io::detail::split_axes(arguments.text("--extent"), "--extent").size() == 1;
    WorkgroupShapes shapes;
    if (by_fill) {
        shapes = is_1d ? rank_by_fill_1d(extent.x, caps) : rank_by_fill(extent, caps);
    } else {
        shapes = rank_by_wave(extent, caps);
    }

    Json candidates = Json::array();
    detail::Table table({"workgroup", "size", "workgroups", "fill", ""});
    for (const Shape& shape : shapes) {
        const uint64_t workgroups = detail::cover(extent, shape).count();
        const double launched =
            static_cast<double>(workgroups) * static_cast<double>(shape.count());
        table.add(to_string(shape), shape.count(), workgroups,
                  workgroups == 0 ? ""
                                  : detail::percent(static_cast<double>(extent.count()) / launched),
                  candidates.empty() ? "chosen" : "");
        candidates.push_back(json_of(shape));
    }
    return answer(arguments, out, {{"chosen", candidates.front()}, {"candidates", candidates}},
                  table.str());
}

} // namespace

Command geometry_command() {
    return {
        "geometry",
        "Rank workgroup shapes for an extent",
        {{"--extent", "SHAPE", "One number is a 1D problem; x counts columns",
          Option::Kind::required},
         {"--ranking", "wave|fill", "By default, wave"},
         {"--budget", "N", "The most work-items in a workgroup (1024)"},
         {"--wave", "N", "Lanes in a wave (64; for fill, 32)"},
         {"--preferred", "N", "The size to aim for (256)"},
         {"--max-x", "N", "The most on x"},
         {"--max-y", "N", "The most on y"},
         {"--floor-x", "N", "fill: the least width that the baseline aims for (16)"},
         {"--fill", "N/D", "fill: keep the baseline if it is this full (3/4)"}},
        {"--extent 1920x1080", "--extent 17x17 --ranking fill --budget 256 --max-x 64 --max-y 16"},
        run_geometry};
}

} // namespace wavefit::cli
