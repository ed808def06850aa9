# Device code is compiled by calling hipcc directly. That works whichever compiler and languages the
# enclosing project has chosen, and CMake 3.25 cannot enable the HIP language on Debian 12.

function(wavefit_choose_gpu_targets)
    string(REGEX REPLACE "[, ]+" ";" targets "${WAVEFIT_GPU_TARGETS_GIVEN}")
    if(NOT targets OR targets STREQUAL "native")
        find_program(WAVEFIT_AGENT_ENUMERATOR rocm_agent_enumerator HINTS ${HIP_BIN_INSTALL_DIR})
        execute_process(COMMAND ${WAVEFIT_AGENT_ENUMERATOR} OUTPUT_VARIABLE agents ERROR_QUIET)
        string(REGEX MATCHALL "gfx[1-9][0-9a-f][0-9a-f]+" targets "${agents}")
    endif()
    if(NOT targets)
        # Every supported HIP knows it.
        set(targets gfx90a)
    endif()
    list(REMOVE_DUPLICATES targets)
    message(STATUS "wavefit: HIP ${hip_VERSION}, device code for ${targets}")
    set(wavefit_gpu_targets ${targets} PARENT_SCOPE)
endfunction()
wavefit_choose_gpu_targets()

# Compiles .hip files into `target`.
function(wavefit_device_sources target)
    list(TRANSFORM wavefit_gpu_targets PREPEND --offload-arch= OUTPUT_VARIABLE flags)
    list(APPEND flags -std=c++20 -O3 -fPIC -Wall -Wextra
         -I${wavefit_SOURCE_DIR}/include -I${wavefit_SOURCE_DIR}/lib -I${wavefit_SOURCE_DIR}/test)
    if(NOT WAVEFIT_ROCPRIM_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
        list(APPEND flags -isystem ${WAVEFIT_ROCPRIM_INCLUDE_DIR})
    endif()
    if(WAVEFIT_WERROR)
        list(APPEND flags -Werror -Wno-unused-command-line-argument)
        if(hip_VERSION_MAJOR EQUAL 6)
            # rocPRIM 6.4 deprecates the type behind its own storage_type.
            list(APPEND flags -Wno-error=deprecated-declarations)
        endif()
    endif()
    foreach(source IN LISTS ARGN)
        string(MAKE_C_IDENTIFIER ${source} stem)
        set(object ${CMAKE_CURRENT_BINARY_DIR}/${stem}.o)
        add_custom_command(OUTPUT ${object}
            COMMAND ${WAVEFIT_HIPCC} ${flags} -MD -MF ${object}.d
                    -c -x hip ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
            DEPENDS ${source} DEPFILE ${object}.d COMMENT "Building HIP object ${source}" VERBATIM)
        target_sources(${target} PRIVATE ${object})
    endforeach()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
