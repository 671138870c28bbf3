#include "base/system/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "base/error.hpp"
#include "base/system/descriptor.hpp"
#include "base/system/files.hpp"
#include "base/system/interrupt.hpp"
#include "base/text/text.hpp"

namespace warpcost {
namespace {

/// In a group of its own, a tool can be stopped together with whatever it starts.
void detach_tool(void* /*unused*/) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

pid_t spawn(const Process& process, const Descriptor& output, const Descriptor& errors) {
    std::vector<const char*> words;
    words.reserve(process.command.size() + 1);
    for (const std::string& word : process.command) words.push_back(word.c_str());
    words.push_back(nullptr);
    g_auto(GStrv) environment = g_get_environ();
    for (const auto& [name, value] : process.environment)
        environment = g_environ_setenv(environment, name.c_str(), value.c_str(), TRUE);

    const int flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
        (process.capture ? 0 : G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN);
    pid_t child = 0;
    g_autoptr(GError) error = nullptr;
    g_spawn_async_with_fds(process.folder.empty() ? nullptr : process.folder.c_str(),
                           const_cast<char**>(words.data()), environment,
                           static_cast<GSpawnFlags>(flags), process.capture ? detach_tool : nullptr,
                           nullptr, &child, -1, output.get(), errors.get(), &error);
    if (error != nullptr)
        fail<MachineError>("cannot run {}: {}", process.command.at(0), error->message);
    return child;
}

/// A file in memory. Unlike a pipe it never fills, so it can be read once the program has ended.
int capture_file() {
    const int file = memfd_create("output", MFD_CLOEXEC);
    if (file < 0) fail<MachineError>("too many files are open");
    // Processes that share it must not write over each other.
    fcntl(file, F_SETFL, O_APPEND);
    return file;
}

std::string captured(const Descriptor& file) {
    return file ? read_file(fmt::format("/proc/self/fd/{}", file.get())) : "";
}

int wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

}  // namespace

ProcessResult run_process(const Process& process) {
    const Descriptor output(process.capture ? capture_file() : -1);
    const Descriptor errors(process.capture ? capture_file() : -1);
    pid_t child = 0;
    const auto stop = [&](int signal) {
        process.capture ? kill(-child, SIGKILL) : kill(child, signal);
        wait_for(child);
    };
    const UndoOnInterrupt running([&] { child = spawn(process, output, errors); }, stop);
    const int status = wait_for(child);
    ProcessResult result{.output = captured(output), .errors = captured(errors)};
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
