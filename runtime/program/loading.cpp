#include "runtime/program/loading.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"
#include "runtime/program/closed_libraries.hpp"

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
std::vector<LoadedLibrary> libraries_of(const std::filesystem::path& executable) {
    const std::string listing = run_process({.command = {"ldd", executable.string()}}).output;
    std::vector<LoadedLibrary> libraries;
    for (std::string_view line : split(listing, '\n')) {
        line = trim(line.substr(0, line.rfind(" (0x")));
        const std::string soname(line.substr(0, line.find(' ')));
        if (std::ranges::count(libraries, soname, &LoadedLibrary::soname) != 0) continue;
        const std::size_t arrow = line.find("=> /");
        libraries.push_back(
            {soname, arrow == std::string_view::npos ? "" : line.substr(arrow + 3)});
    }
    return libraries;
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
                                                   const std::filesystem::path& shims,
                                                   const std::filesystem::path& scratch) {
    const std::string name = executable.filename();
    const std::vector<LoadedLibrary> libraries = libraries_of(executable);
    const auto cudart = std::ranges::find_if(libraries, [](const LoadedLibrary& library) {
        return library.soname.starts_with(runtime_library);
    });
    if (cudart == libraries.end()) {
        fail("{} does not load the CUDA runtime as a shared library; {}", name, how_to_rebuild);
    }
    const std::string shim = shim_name(cudart->soname.substr(runtime_library.size()));
    if (!exists(shims / shim)) {
        fail("{} uses {}; rebuild it with CUDA 12 or 13", name, cudart->soname);
    }
    const std::string stubs = replace_closed_libraries(executable, libraries, scratch);
    // The shim has the runtime's soname. Loaded first, it wins even over a program's RPATH.
    return {{"LD_LIBRARY_PATH",
             before_any_of("LD_LIBRARY_PATH", shims.string() + ":" + scratch.string())},
            {"LD_PRELOAD", before_any_of("LD_PRELOAD", before_shim + shim + ":" + stubs)}};
}

}  // namespace warpcost::runtime
