# A launcher may be given as a list or as one line.
set(wavefit_gpu_launcher ${WAVEFIT_GPU_LAUNCHER})
if(NOT WAVEFIT_GPU_LAUNCHER MATCHES ";")
    separate_arguments(wavefit_gpu_launcher UNIX_COMMAND "${WAVEFIT_GPU_LAUNCHER}")
endif()

# A test that needs the GPU to itself. Without one, its program exits with 77.
function(wavefit_gpu_test name target)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "BEFORE")
    add_test(NAME ${name} COMMAND ${arg_BEFORE} ${wavefit_gpu_launcher} $<TARGET_FILE:${target}> ${arg_UNPARSED_ARGUMENTS})
    set_tests_properties(${name} PROPERTIES LABELS gpu SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu TIMEOUT 900)
endfunction()
