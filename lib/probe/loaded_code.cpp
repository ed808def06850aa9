#include "probe/loaded_code.hpp"

#include "wavefit/model/error.hpp"

#include <dlfcn.h>
#include <link.h>
#include <map>
#include <mutex>

namespace wavefit::probe::detail {

const std::vector<io::CompiledKernel>& kernels_beside(const void* host_stub) {
    Dl_info symbol{};
    void* object = nullptr;
    if (dladdr1(host_stub, &symbol, &object, RTLD_DL_LINKMAP) == 0) {
        throw Error("the kernel lies in no loaded file; describe it with its module's code");
    }
    const std::string file = static_cast<const link_map*>(object)->l_name;

    static std::mutex mutex;
    static std::map<std::string, std::vector<io::CompiledKernel>> files;
    const std::scoped_lock lock(mutex);
    const auto known = files.find(file);
    return (known != files.end()
                ? known
                : files.emplace(file, io::read_kernels(file.empty() ? "/proc/self/exe" : file))
                      .first)
        ->second;
}

} // namespace wavefit::probe::detail
