#include "runtime/program/loading.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"

namespace warpcost::runtime {
namespace {

constexpr std::string_view runtime_library = "libcudart.so.";

#ifdef WARPCOST_ASAN_LIBRARY
constexpr const char* before_shim = WARPCOST_ASAN_LIBRARY ":";  // ASan has to be the first.
#else
constexpr const char* before_shim = "";
#endif

std::string shim_name(std::string_view cuda_major) {
    return fmt::format("libwarpcost_cudart{}.so", cuda_major);
}

/// The shared libraries that it loads, also through others, whether or not they are installed.
std::vector<std::string> libraries_of(const std::filesystem::path& executable) {
    const std::string listing = run_process({.command = {"ldd", executable.string()}}).output;
    std::vector<std::string> names;
    for (const std::string_view line : split(listing, '\n')) {
        names.emplace_back(split(trim(line), ' ').front());
    }
    return names;
}

/// These hold machine code only, or talk to the driver themselves.
bool needs_a_real_gpu(const std::string& library) {
    constexpr std::array starts{"libcuda.",    "libcublas", "libcufft", "libcudnn", "libcusolver",
                                "libcusparse", "libnpp",    "libnccl",  "libnvjpeg"};
    return std::ranges::any_of(starts,
                               [&](const char* start) { return library.starts_with(start); });
}

std::string before_any_of(const char* variable, const std::string& ours) {
    const auto theirs = environment_variable(variable);
    return theirs ? ours + ":" + *theirs : ours;
}

}  // namespace

std::filesystem::path shim_folder() {
    const std::filesystem::path own = own_executable().parent_path();
    for (const auto& folder : {own / "lib/warpcost", own.parent_path() / "lib/warpcost"}) {
        if (exists(folder / shim_name("13"))) return folder;
    }
    fail<MachineError>(
        "`run` needs warpcost's shim for the CUDA runtime, and there is no lib/warpcost/{} in "
        "or beside {}. It is built only where CMake finds the headers of CUDA 12 or 13: "
        "install those and build again",
        shim_name("13"), own.string());
}

std::map<std::string, std::string> environment_for(const std::filesystem::path& executable,
                                                   const std::filesystem::path& shims) {
    const std::string name = executable.filename();
    const std::vector<std::string> libraries = libraries_of(executable);
    if (const auto other = std::ranges::find_if(libraries, needs_a_real_gpu);
        other != libraries.end()) {
        fail("{} uses {}, which needs a real GPU; warpcost stands in only for the CUDA runtime",
             name, *other);
    }
    const auto cudart = std::ranges::find_if(
        libraries, [](const std::string& library) { return library.starts_with(runtime_library); });
    if (cudart == libraries.end()) {
        fail("{} does not load the CUDA runtime as a shared library; {}", name, how_to_rebuild);
    }
    const std::string shim = shim_name(cudart->substr(runtime_library.size()));
    if (!exists(shims / shim)) {
        fail("{} uses {}; rebuild it with CUDA 12 or 13", name, *cudart);
    }
    // The shim has the runtime's soname. Loaded first, it wins even over a program's RPATH.
    return {{"LD_LIBRARY_PATH", before_any_of("LD_LIBRARY_PATH", shims)},
            {"LD_PRELOAD", before_any_of("LD_PRELOAD", before_shim + shim)}};
}

}  // namespace warpcost::runtime
