#pragma once

#include "model/phrases.hpp"

namespace wavefit::detail {

/// Rows of text in aligned columns.
class Table {
  public:
    Table() = default;
    explicit Table(std::vector<std::string> headings) : rows_{std::move(headings)} {}

    template <class... Cells> void add(const Cells&... cells) {
        rows_.push_back({detail::concat(cells)...});
    }

    [[nodiscard]] std::string str() const;

  private:
    std::vector<std::vector<std::string>> rows_;
};

} // namespace wavefit::detail
