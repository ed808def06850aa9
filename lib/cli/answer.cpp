#include "cli/command.hpp"

#include <algorithm>

namespace wavefit::cli {

bool answer(const Arguments& arguments, std::ostream& out, const Json& json,
            const std::string& text, bool yes) {
    out << (arguments.has("--json") ? io::detail::dump(json) : text);
    return yes;
}

void throw_if_bad_input(const Violations& violations) {
    if (std::ranges::any_of(violations, is_bad_input, &Violation::rule)) {
        throw Error(violations);
    }
}

bool refuse(const Arguments& arguments, std::ostream& out, const Violations& violations) {
    throw_if_bad_input(violations);
    std::string text = "no launch exists\n";
    for (const Violation& violation : violations) {
        text += "violation  " + to_string(violation) + '\n';
    }
    return answer(arguments, out, {{"violations", json_of(violations)}}, text, false);
}

} // namespace wavefit::cli
