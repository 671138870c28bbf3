#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcost {

/// A program to run. No shell is involved, so every argument arrives as it is.
struct Process {
    std::vector<std::string> command;  ///< The program (a path, or a name on PATH), then arguments.
    std::filesystem::path folder;      ///< Ours if empty.
    std::map<std::string, std::string> environment;  ///< Set on top of ours.
    bool capture = true;  ///< If not, it shares our standard input, output and error.
};

struct ProcessResult {
    int status = 0;  ///< Its exit status; 128 + `signal` if a signal ended it.
    int signal = 0;
    std::string output;
    std::string errors;
};

/// Waits for the program to end. Throws a MachineError if it cannot start. An interrupt (see
/// interrupt.hpp) ends it too.
ProcessResult run_process(const Process& process);

/// The executable file of that name on PATH.
std::optional<std::filesystem::path> find_program(std::string_view name);
bool is_executable(const std::filesystem::path& path);
std::filesystem::path own_executable();

/// The file that this code was loaded from: the program, or a library in another one.
std::filesystem::path own_code();

/// Nothing if it is unset or empty.
std::optional<std::string> environment_variable(const char* name);

}  // namespace warpcost
