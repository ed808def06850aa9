#include "cli/subjects.hpp"
#include "model/table.hpp"
#include "wavefit/plan/clusters.hpp"

namespace wavefit::cli {
namespace {

std::vector<Option> ranking_options() {
    return with_kernel_options({{"--tile", "SHAPE", "For --rank; by default square"},
                                {"--workgroup", "SHAPE", "For --rank (256)"}});
}

bool run_clusters(const Arguments& arguments, std::ostream& out) {
    const Shape grid = arguments.shape("--grid");
    const std::optional<Device> device = optional_device(arguments);
    if (!device) {
        arguments.forbid({"--rank"}, "needs --device");
    }

    Json json{{"sizes", Json::array()}};
    std::vector<std::string> names;
    for (const Shape& shape :
         cluster_shapes(grid, device ? cluster_limit(*device) : max_cluster_size)) {
        json["sizes"].push_back(json_of(shape));
        names.push_back(to_string(shape));
    }
    const std::string sizes =
        (names.empty() ? "an empty grid has no cluster" : detail::join(names, " ")) + '\n';
    if (!device || !arguments.has("--rank")) {
        for (const Option& option : ranking_options()) {
            arguments.forbid({option.name}, "applies to --rank");
        }
        return answer(arguments, out, json, sizes);
    }

    const ClusterProblem problem{
        grid, arguments.shape("--tile"),
        io::parse_shape(arguments.text("--workgroup", "256"), "--workgroup").count(),
        arguments.bytes("--dynamic-lds").value_or(0)};
    json["ranking"] = Json::array();
    detail::Table table({"cluster", "score", "sharing", "live", "residency"});
    for (const ClusterChoice& choice :
         rank_clusters(*device, kernel_from(arguments, device->architecture), problem)) {
        json["ranking"].push_back({{"cluster", json_of(choice.cluster)},
                                   {"score", choice.score()},
                                   {"sharing", choice.sharing},
                                   {"live", choice.live},
                                   {"residency", choice.residency}});
        table.add(to_string(choice.cluster), detail::fixed(choice.score(), 2),
                  detail::fixed(choice.sharing, 2), detail::percent(choice.live),
                  detail::percent(choice.residency));
    }
    return answer(arguments, out, json, table.str());
}

} // namespace

Command clusters_command() {
    std::vector<Option> options = ranking_options();
    options.insert(options.begin(), {{"--grid", "SHAPE", "In workgroups", Option::Kind::required},
                                     device_option(Option::Kind::optional),
                                     {"--rank", "", "Rank shapes for a kernel, padded ones too",
                                      Option::Kind::flag}});
    return {"clusters",
            "List the cluster shapes that divide a grid, or rank all",
            options,
            {"--grid 4x2", "--grid 30x18 --device mi455x --rank --tile 128x128 --lds 64K"},
            run_clusters};
}

} // namespace wavefit::cli
