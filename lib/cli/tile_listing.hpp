#pragma once

#include "cli/command.hpp"

namespace wavefit::cli {

using TilesOf = std::function<std::vector<TileIndex>(Uint3)>;

Option map_option();

/// Throws `Error` if `--map` is given and would list too much.
void require_listable(const Arguments& arguments, const Shape& grid, const Shape& tiles);

/// As `answer`, followed under `--map` by the tiles of each workgroup.
bool answer_with_map(const Arguments& arguments, std::ostream& out, const Json& json,
                     const std::string& text, const Shape& grid, const TilesOf& tiles_of);

} // namespace wavefit::cli
