#include "wavefit/model/error.hpp"

#include "model/phrases.hpp"
#include "wavefit/model/name.hpp"

namespace wavefit {
namespace {

std::string one_per_line(const Violations& violations) {
    std::vector<std::string> lines;
    for (const Violation& violation : violations) {
        lines.push_back(to_string(violation));
    }
    return detail::join(lines, "\n");
}

} // namespace

Error::Error(const std::string& message) : std::runtime_error(message) {}

Error::Error(const Violation& violation) : std::runtime_error(to_string(violation)) {
    violations_.push_back(violation);
}

Error::Error(const Violations& violations, const std::string& remark)
    : std::runtime_error(one_per_line(violations) + (remark.empty() ? "" : "\n") + remark),
      violations_(violations) {}

void detail::refuse_long_name(std::string_view text, std::size_t limit_bytes) {
    throw Error(concat("the name ", quote(text), " has ", text.size(), " bytes; shorten it to ",
                       limit_bytes));
}

} // namespace wavefit
