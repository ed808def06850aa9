#pragma once

#include "support/testing.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace wavefit::test {

using Json = nlohmann::json;

struct Vector {
    Json in;
    Json out;
    std::vector<std::string> weak;

    [[nodiscard]] bool is_marked(const std::string& mark) const {
        return std::ranges::find(weak, mark) != weak.end();
    }
};

template <class Check> void for_each_vector(const std::string& name, const Check& check) {
    std::ifstream file(WAVEFIT_SOURCE_DIR "/test/vectors/" + name + ".jsonl");
    int lines = 0;
    for (std::string line; std::getline(file, line); ++lines) {
        INFO(line);
        const Json parsed = Json::parse(line);
        check(Vector{parsed["in"], parsed["out"], parsed["weak"].get<std::vector<std::string>>()});
    }
    REQUIRE(lines == 150);
}

inline Shape shape_of(const Json& value) {
    if (value.is_number()) {
        return value.get<uint64_t>();
    }
    return {value[0].get<uint64_t>(), value[1].get<uint64_t>(),
            value.size() == 3 ? value[2].get<uint64_t>() : 1};
}

inline std::vector<Shape> shapes_of(const Json& list) {
    std::vector<Shape> shapes;
    for (const Json& value : list) {
        shapes.push_back(shape_of(value));
    }
    return shapes;
}

} // namespace wavefit::test
