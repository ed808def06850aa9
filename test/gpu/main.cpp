#include "../../samples/support.hpp"

#include <catch2/catch_session.hpp>

int main(int argc, char** argv) try {
    return wavefit::hip::device_count() == 0 ? sample::status_without_gpu()
                                             : Catch::Session().run(argc, argv);
} catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    return EXIT_FAILURE;
}
