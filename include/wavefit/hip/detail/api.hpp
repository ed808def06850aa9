#pragma once

// HIP 7.15 defines `__noinline__` as nothing, which breaks GCC 16's <format> if that comes later.
#if defined(__GNUC__) && __GNUC__ >= 16 && __cplusplus >= 202002L
#include <format>
#endif

#include <hip/hip_runtime_api.h>
