#include "model/table.hpp"

#include <algorithm>

namespace wavefit::detail {

std::string Table::str() const {
    // One very long cell is not allowed to widen every row.
    constexpr std::size_t widest_column = 60;
    std::vector<std::size_t> widths;
    for (const std::vector<std::string>& row : rows_) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], std::min(row[i].size(), widest_column));
        }
    }
    std::string text;
    for (const std::vector<std::string>& row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line.append(row[i]).append(2 + widths[i] - std::min(widths[i], row[i].size()), ' ');
        }
        text.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

} // namespace wavefit::detail
