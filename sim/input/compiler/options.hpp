#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpcost {

/// As the user gives them.
struct CompilerOptions {
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE.
    std::vector<std::string> include_folders;
    std::vector<std::string> flags;
    std::optional<std::string> build_folder;  ///< Holds a compile_commands.json.
};

/// Compiler options sorted by how each can reach the compiler safely. Paths are absolute.
struct SortedOptions {
    std::vector<std::string> macros;  ///< NAME or NAME=VALUE; -NAME undefines.
    std::vector<std::string> include_folders;
    std::vector<std::string> system_folders;
    std::vector<std::string> forced_includes;
    std::vector<std::string> flags;        ///< For nvcc. None holds shell syntax.
    std::vector<std::string> ptxas_flags;  ///< What `flags` asks of the assembler.
    std::optional<bool> l1;                ///< What -dlcm says.

    /// Relative paths in `words` count from `folder`.
    void add(const std::vector<std::string>& words, const std::filesystem::path& folder);
};

/// The options for one source: those of its build folder, if one is given, then the user's.
SortedOptions sort_options(const CompilerOptions& options, const std::filesystem::path& source);

/// Splits a command line as a shell would, expanding nothing.
std::vector<std::string> split_words(std::string_view command);

}  // namespace warpcost
