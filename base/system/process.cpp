#include "base/system/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <dlfcn.h>
#include "base/error.hpp"
#include "base/system/descriptor.hpp"
#include "base/system/interrupt.hpp"
#include "base/text/text.hpp"

namespace warpcost {
namespace {

struct Pipe {
    Descriptor reader;
    Descriptor writer;

    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) fail<MachineError>("too many files are open");
        reader.reset(ends[0]);
        writer.reset(ends[1]);
    }
};

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_of(const Process& process) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string name(split(*entry, '=').front());
        if (!process.environment.contains(name)) entries.emplace_back(*entry);
    }
    for (const auto& [name, value] : process.environment) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

pid_t spawn(const Process& process, const Pipe& output, const Pipe& errors) {
    std::vector<std::string> command = process.command;
    std::vector<std::string> environment = environment_of(process);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    if (process.capture) {
        posix_spawn_file_actions_adddup2(&actions, output.writer.get(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors.writer.get(), STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        // In a group of its own, it can be stopped together with whatever it starts.
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    }
    if (!process.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, process.folder.c_str());
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, command.at(0).c_str(), &actions, &attributes,
                                   c_strings(command).data(), c_strings(environment).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        fail<MachineError>("cannot run {}: {}", command[0], std::generic_category().message(error));
    }
    return child;
}

void drain(const Pipe& output, const Pipe& errors, ProcessResult& result) {
    std::array<pollfd, 2> ends{
        {{output.reader.get(), POLLIN, 0}, {errors.reader.get(), POLLIN, 0}}};
    const std::array texts{&result.output, &result.errors};
    std::array<char, 4096> chunk{};
    while (ends[0].fd >= 0 || ends[1].fd >= 0) {
        if (poll(ends.data(), ends.size(), -1) < 0) continue;
        for (std::size_t k = 0; k < ends.size(); ++k) {
            if (ends[k].revents == 0) continue;
            const ssize_t got = read(ends[k].fd, chunk.data(), chunk.size());
            if (got > 0) texts[k]->append(chunk.data(), got);
            if (got == 0 || (got < 0 && errno != EINTR)) ends[k].fd = -1;
        }
    }
}

int wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace

ProcessResult run_process(const Process& process) {
    Pipe output;
    Pipe errors;
    pid_t child = 0;
    const auto stop = [&](int signal) {
        process.capture ? kill(-child, SIGKILL) : kill(child, signal);
        wait_for(child);
    };
    const UndoOnInterrupt running([&] { child = spawn(process, output, errors); }, stop);
    output.writer.reset();
    errors.writer.reset();

    ProcessResult result;
    drain(output, errors, result);
    const int status = wait_for(child);
    result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result.status = result.signal != 0 ? 128 + result.signal : WEXITSTATUS(status);
    return result;
}

bool is_executable(const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::optional<std::filesystem::path> find_program(std::string_view name) {
    const std::string folders = environment_variable("PATH").value_or("");
    for (const std::string_view folder : split(folders, ':')) {
        const std::filesystem::path candidate = std::filesystem::path(folder) / name;
        if (!folder.empty() && is_executable(candidate)) return absolute(candidate);
    }
    return std::nullopt;
}

std::filesystem::path own_code() {
    Dl_info found{};
    dladdr(reinterpret_cast<void*>(&own_code), &found);
    const std::string_view name = found.dli_fname == nullptr ? "" : found.dli_fname;
    return contains(name, ".so") ? std::filesystem::weakly_canonical(name) : own_executable();
}

std::filesystem::path own_executable() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == 0) return std::nullopt;
    return value;
}

}  // namespace warpcost
