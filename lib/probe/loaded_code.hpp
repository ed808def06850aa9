#pragma once

#include "wavefit/io/binary.hpp"

namespace wavefit::probe::detail {

/// The kernels of the program or shared library that holds `host_stub`. Each file is read once.
const std::vector<io::CompiledKernel>& kernels_beside(const void* host_stub);

} // namespace wavefit::probe::detail
