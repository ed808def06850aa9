#include "support/testing.hpp"

namespace wavefit::test {

TEST_CASE("an MI300A has six XCDs, though it is a gfx942") {
    CHECK(catalog("mi300a").xcds == 6);
    CHECK(catalog("mi300a").architecture.name == catalog("mi300x").architecture.name);
    CHECK_THROWS_WITH(catalog("gfx942:sramecc+:xnack-"), says("mi300a, mi300x, mi308x, mi325x"));
}

TEST_CASE("partitions divide a product evenly") {
    CHECK(catalog().size() == 17);
    for (const Device& whole : catalog()) {
        for (const Device& part : partitions(whole.name.view())) {
            REQUIRE(part.cus * whole.xcds == whole.cus * part.xcds);
            REQUIRE(catalog(part.name.view()).cus == part.cus);
        }
    }
    CHECK(catalog("MI300X:CPX").cus == 38);
    CHECK(catalog("mi300a:tpx").xcds == 2);
    CHECK_THROWS_WITH(catalog("mi300x:tpx"), says("mi300x:dpx"));
}

TEST_CASE("names are taken as people and drivers write them") {
    for (const char* name :
         {"MI300X", "mi-300x", "AMD Instinct MI300X", " mi300x ", "mi300x:spx"}) {
        CHECK(catalog(name).name == "mi300x");
    }
    CHECK(catalog("AMD Radeon AI PRO R9700").name == "r9700");
    CHECK(catalog("Radeon RX 7900 XTX").name == "rx7900xtx");
    CHECK(catalog("Radeon 8060S Graphics").cus == 40);
    CHECK(architecture("GFX942:sramecc+:xnack-").name == "gfx942");
    CHECK_THROWS_WITH(catalog("mi30x"), says("mi300x"));
    CHECK_THROWS_WITH(architecture("gfx943"), says("gfx942"));
}

TEST_CASE("mask bits go round the XCDs, and count WGPs on RDNA") {
    const Device three = with_cu_mask(catalog("mi300x"), {0b111});
    CHECK((three.cus == 3 && three.physical_cus == 304 && smallest_xcd_cus(three) == 0));
    CHECK(smallest_xcd_cus(with_cu_mask(catalog("mi300x"), {0x0101'01FF, 0x0101'0101})) == 1);
    CHECK(with_cu_mask(catalog("w7900"), {0b111}).cus == 6);
    CHECK(cluster_limit(with_cu_mask(catalog("mi455x"), {~0U, ~0U})) == 4);
    CHECK_THROWS_WITH(with_cu_mask(catalog("mi210"), {0}), says("mask"));
}

TEST_CASE("hostile text stays text") {
    CHECK(printable("a\x1b[2J\n\xff\xc2\x9b") == R"(a\x1b[2J\x0a\xff\xc2\x9b)");
    CHECK(printable("gr\u00f6\u00dfe \u6838") == "gr\u00f6\u00dfe \u6838");
    CHECK_THROWS_WITH(catalog("\x1b]0;x"), !says("\x1b"));
    CHECK_THROWS_WITH(Name<3>("four"), says("4 bytes"));
}

} // namespace wavefit::test
