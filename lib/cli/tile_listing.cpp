#include "cli/tile_listing.hpp"

#include "model/phrases.hpp"

namespace wavefit::cli {
namespace {

constexpr uint64_t most_listed = uint64_t{1} << 22;

template <class T> std::string bracketed(const Triple<T>& at) {
    return '[' + std::to_string(at.x) + ',' + std::to_string(at.y) + ',' + std::to_string(at.z) +
           ']';
}

} // namespace

Option map_option() {
    return {"--map", "",
            detail::concat("List each workgroup's tiles, for up to ", most_listed, " of either"),
            Option::Kind::flag};
}

void require_listable(const Arguments& arguments, const Shape& grid, const Shape& tiles) {
    if (arguments.has("--map") && std::max(grid.count(), tiles.count()) > most_listed) {
        throw Error(detail::concat("--map lists at most ", most_listed,
                                   " workgroups and tiles, and there are ", grid.count(), " and ",
                                   tiles.count(), "; drop --map, or use a smaller problem"));
    }
}

bool answer_with_map(const Arguments& arguments, std::ostream& out, const Json& json,
                     const std::string& text, const Shape& grid, const TilesOf& tiles_of) {
    if (!arguments.has("--map")) {
        return answer(arguments, out, json, text);
    }
    // Written as it is computed: as a JSON tree, the largest map would take a gigabyte.
    const bool as_json = arguments.has("--json");
    const std::string object = io::detail::dump(json);
    out << (as_json ? object.substr(0, object.rfind("\n}")) + ",\n  \"map\": ["
                    : text + "\nworkgroup: tiles");
    for (uint64_t linear = 0; linear < grid.count(); ++linear) {
        const Uint3 id =
            detail::to_uint3({linear % grid.x, linear / grid.x % grid.y, linear / grid.x / grid.y});
        std::vector<std::string> tiles;
        for (const TileIndex& tile : tiles_of(id)) {
            tiles.push_back(bracketed(tile));
        }
        if (as_json) {
            out << (linear == 0 ? "\n    [" : ",\n    [") << detail::join(tiles, ",") << ']';
        } else {
            out << '\n'
                << bracketed(id) << ": " << (tiles.empty() ? "none" : detail::join(tiles, " "));
        }
    }
    out << (as_json ? "\n  ]\n}\n" : "\n");
    return true;
}

} // namespace wavefit::cli
