#include "gpu/cuda/cupti.hpp"

#include <vector>

#include "base/error.hpp"
#include "base/system/process.hpp"

namespace warpcost::gpu::cupti {
namespace {

std::vector<std::string> places_of_cupti() {
    std::vector<std::string> folders{""};  // The loader's own search path.
    const std::string home = environment_variable("CUDA_HOME").value_or("/usr/local/cuda");
    for (const std::string& toolkit : {home, std::string("/opt/cuda")}) {
        for (const char* folder : {"/lib64/", "/extras/CUPTI/lib64/", "/lib/"}) {
            folders.push_back(toolkit + folder);
        }
    }
    std::vector<std::string> paths;
    int version = 0;
    if (driver::version.attempt(&version) != driver::Status::success) return paths;
    // CUPTI cannot work with a driver of an earlier major version.
    for (int major = version / 1000; major >= 12; --major) {
        for (const std::string& folder : folders) {
            paths.push_back(fmt::format("{}libcupti.so.{}", folder, major));
        }
    }
    return paths;
}

}  // namespace

const Library& library() {
    static const Library loaded(
        places_of_cupti(),
        "CUPTI was not found; install the CUDA Toolkit (12.6 or later), and "
        "set CUDA_HOME if it is not in /usr/local/cuda");
    return loaded;
}

void check(Status status, const char* call) {
    if (status == Status::success) return;
    if (status == Status::insufficient_privileges ||
        status == Status::insufficient_virtual_privileges) {
        fail<MachineError>(
            "this user may not read the GPU's counters; run as root, start the container with "
            "--cap-add=SYS_ADMIN, or load the driver with NVreg_RestrictProfilingToAdminUsers=0 "
            "(https://developer.nvidia.com/ERR_NVGPUCTRPERM)");
    }
    const char* text = nullptr;
    if (attempt("cuptiGetResultString", status, &text) != Status::success) text = "unknown error";
    fail<MachineError>("{} failed: {}", call, text);
}

}  // namespace warpcost::gpu::cupti
