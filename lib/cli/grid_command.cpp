#include "cli/tile_listing.hpp"
#include "model/table.hpp"

namespace wavefit::cli {
namespace {

GridRequest grid_request_from(const Arguments& arguments) {
    const Strategy strategy =
        arguments.choice("--strategy", {"direct", "flat", "by-cu", "spread"}, Strategy::direct);
    if (strategy == Strategy::by_cu && !arguments.has("--cus")) {
        throw Error("--strategy by-cu needs --cus");
    }
    const CuPolicy policy =
        arguments.choice("--policy", {"exact", "full", "ratio"},
                         arguments.has("--slack") ? CuPolicy::ratio : CuPolicy::full);
    if (policy == CuPolicy::ratio && !arguments.has("--slack")) {
        throw Error("--policy ratio needs --slack, such as 1/4");
    }
    return {.tiles = arguments.shape("--tiles"),
            .limits = arguments.shape("--limits"),
            .strategy = strategy,
            .order = io::parse_order(arguments.text("--order", "auto"), "--order")
                         .value_or(Order::x_fastest()),
            .by_cu = {arguments.count32("--cus", 0), policy,
                      io::parse_fraction(arguments.text("--slack", "0"), "--slack"),
                      arguments.choice("--cu-axis", {"x", "y"}, Axis::x)}};
}

bool run_grid(const Arguments& arguments, std::ostream& out) {
    const GridRequest request = grid_request_from(arguments);
    const Result<GridPlan> result = try_plan_grid(request);
    if (!result) {
        return refuse(arguments, out, result.violations());
    }
    const GridPlan& planned = result.value();
    require_listable(arguments, planned.grid, planned.tiles);

    Json json{{"strategy", to_string(planned.strategy)},
              {"order", to_string(planned.order)},
              {"grid", json_of(planned.grid)},
              {"has_surplus", planned.has_surplus}};
    detail::Table table;
    table.add("strategy", to_string(planned.strategy));
    table.add("order", to_string(planned.order));
    table.add("grid", to_string(planned.grid));
    table.add("surplus",
              detail::counted(planned.grid.count() - planned.tiles.count(), "workgroup"));
    if (request.strategy == Strategy::by_cu) {
        json["cus_used"] = planned.by_cu.cus_used;
        json["per_cu"] = planned.by_cu.per_cu;
        table.add("CUs",
                  detail::concat(planned.by_cu.cus_used, ", with ", planned.by_cu.per_cu, " each"));
    }
    const TileMap map = arguments.has("--map") ? map_of(planned) : TileMap();
    return answer_with_map(arguments, out, json, table.str(), planned.grid, [&](Uint3 id) {
        const Round only = map.round(id, 0);
        return only.has_tile() ? std::vector{only.tile.index} : std::vector<TileIndex>{};
    });
}

} // namespace

Command grid_command() {
    using enum Option::Kind;
    return {"grid",
            "Fit one workgroup for each tile into grid limits",
            {{"--tiles", "SHAPE", "The tiles to cover", required},
             {"--limits", "SHAPE", "The largest grid", required},
             {"--strategy", "NAME", "direct, flat, by-cu or spread", required},
             {"--order", "ORDER", "By default, x-fastest; a width must divide the tiles"},
             {"--cus", "N", "by-cu: the CU count"},
             {"--policy", "NAME",
              "by-cu: exact, full or ratio; by default full, or ratio with --slack"},
             {"--slack", "N/D", "ratio: the surplus allowed, as a share of the CUs"},
             {"--cu-axis", "x|y", "by-cu: the axis that counts CUs (x)"},
             map_option()},
            {"--tiles 70000x3 --limits 65535x65535x65535 --strategy direct",
             "--tiles 1000 --limits 65535x65535x65535 --strategy by-cu --cus 304 --policy ratio "
             "--slack 1/4"},
            run_grid};
}

} // namespace wavefit::cli
