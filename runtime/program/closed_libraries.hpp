#pragma once

// The driver and NVIDIA's libraries need a GPU, and may not even be installed. A program that links
// them gets one small library in their place, which stops it only if it calls what the shim lacks.

#include <filesystem>
#include <string>
#include <vector>

namespace warpcost::runtime {

struct LoadedLibrary {
    std::string soname;
    std::filesystem::path file;  ///< Empty if it is not installed.
};

/// Builds that library in `folder`, under each of their names. Returns one of these names, or
/// nothing if the program links none of them.
std::string replace_closed_libraries(const std::filesystem::path& executable,
                                     const std::vector<LoadedLibrary>& libraries,
                                     const std::filesystem::path& folder);

}  // namespace warpcost::runtime
