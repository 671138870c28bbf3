#include "gpu/cuda/library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace warpcost::gpu {

Library::Library(std::span<const std::string> paths, const std::string& missing) {
    for (const std::string& path : paths) {
        path_ = path;
        handle_ = dlopen(path.c_str(), RTLD_LAZY);
        if (handle_ != nullptr) return;
    }
    throw MachineError(missing);
}

void* Library::symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr) fail<MachineError>("{} is too old: it has no {}", path_, name);
    return address;
}

}  // namespace warpcost::gpu
