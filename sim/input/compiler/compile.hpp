#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/input/compiler/options.hpp"

namespace warpcost {

struct CompileJob {
    std::filesystem::path path;  ///< Absolute.
    std::string text;            ///< Compiled in place of the file's own.
    SortedOptions options;
    ComputeCapability architecture;  ///< One that nvcc has.
};

struct CompilerError {
    std::string file;  ///< Empty if the error has no place.
    int line = 0;
    std::string message;
};

struct Compilation {
    std::string ptx;  ///< Empty if the source does not compile.
    std::string
        debug_ptx;  ///< From -G: good for names and types, not for simulation. May be empty.
    std::vector<CompilerError> errors;
    std::vector<std::string> missing_headers;  ///< Taken as empty, or as our stand-in for PyTorch.
};

/// Device code as PTX with line information, through the cache.
Compilation compile_to_ptx(const CompileJob& job);

bool is_pytorch_header(std::string_view name);

}  // namespace warpcost
