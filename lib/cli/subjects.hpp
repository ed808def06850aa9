// Devices and kernels, as the command line names them.
#pragma once

#include "cli/command.hpp"
#include "wavefit/io/binary.hpp"

namespace wavefit::cli {

/// A product, a partition, a saved file or a live ordinal.
Device device_named(const std::string& text);

/// The same, or a gfx name.
Architecture architecture_named(const std::string& text);

/// FILE:NAME.
io::CompiledKernel kernel_named(const std::string& text, const Architecture& architecture,
                                const std::string& subject);

Option device_option(Option::Kind kind = Option::Kind::required);

/// `options`, followed by those that describe a kernel.
std::vector<Option> with_kernel_options(std::vector<Option> options);

Kernel kernel_from(const Arguments& arguments, const Architecture& architecture);

} // namespace wavefit::cli
