find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
find_program(WAVEFIT_CLANG22 clang++-22 REQUIRED)

file(GLOB_RECURSE device_headers ../../include/wavefit/map/*.hpp ../../include/wavefit/hip/loops.hpp)
set(listing ${CMAKE_CURRENT_BINARY_DIR}/kernels.s)
add_custom_command(OUTPUT ${listing}
    COMMAND ${WAVEFIT_CLANG22} -x hip -std=c++17 -O3 -nogpulib -nogpuinc --cuda-device-only --offload-arch=gfx942
            -I${wavefit_SOURCE_DIR}/include  -S ${CMAKE_CURRENT_SOURCE_DIR}/kernels.hip -o ${listing}
    DEPENDS kernels.hip ${device_headers} VERBATIM)

add_executable(wavefit_bench main.cpp planners.cpp ${listing})
wavefit_own_code(wavefit_bench)
target_include_directories(wavefit_bench PRIVATE ${wavefit_SOURCE_DIR}/test)
target_compile_definitions(wavefit_bench PRIVATE WAVEFIT_LISTING="${listing}")
target_link_libraries(wavefit_bench PRIVATE wavefit::core benchmark::benchmark nlohmann_json::nlohmann_json)
set_target_properties(wavefit_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${wavefit_BINARY_DIR}/bin)

if(wavefit_has_probe)
    target_sources(wavefit_bench PRIVATE runtime_peer.cpp)
    wavefit_device_sources(wavefit_bench peer_kernel.hip)
    target_link_libraries(wavefit_bench PRIVATE wavefit::hip)
    target_compile_definitions(wavefit_bench PRIVATE WAVEFIT_BENCH_HAS_HIP)
endif()
