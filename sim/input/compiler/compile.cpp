#include "sim/input/compiler/compile.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <future>
#include <set>

#include "base/error.hpp"
#include "base/text/text.hpp"
#include "embedded/stand_in_headers.hpp"
#include "sim/input/compiler/cache.hpp"
#include "sim/input/compiler/toolkit.hpp"
#include "sim/input/compiler/workspace.hpp"

namespace warpcost {
namespace {

namespace fs = std::filesystem;

/// Deep enough that a missing "../../common.h" still lands inside the workspace.
constexpr std::string_view stand_in_root = "warpcost/include/";
constexpr std::string_view stand_in_folder = "warpcost/include/1/2/3/4/5/6";
constexpr std::size_t most_missing_headers = 64;

/// Reads `file(12): error: text` and `file:12:3: fatal error: text`.
std::optional<CompilerError> parse_error_line(std::string_view line) {
    std::size_t at = std::string_view::npos;
    for (const char* mark : {": error", ": fatal error", ": catastrophic error"})
        at = std::min(at, line.find(mark));
    if (at == std::string_view::npos || line.starts_with(' ')) return std::nullopt;
    const std::size_t colon = line.find(':', at + 1);
    CompilerError error{.message =
                            std::string(trim(line.substr(std::min(colon, line.size() - 1) + 1)))};
    std::string_view place = line.substr(0, at);
    if (place.ends_with(')')) place.remove_suffix(1);
    for (int numbers = 0; numbers < 2 && !place.empty() && is_digit(place.back()); ++numbers) {
        const std::size_t start = place.find_last_not_of("0123456789");
        if (start == std::string_view::npos || (place[start] != '(' && place[start] != ':')) break;
        std::from_chars(place.data() + start + 1, place.data() + place.size(), error.line);
        place = place.substr(0, start);
        error.file = place;
    }
    return error;
}

std::vector<CompilerError> parse_errors(std::string_view log) {
    std::vector<CompilerError> errors;
    for (const std::string_view line : split(log, '\n')) {
        if (auto error = parse_error_line(line)) errors.push_back(std::move(*error));
    }
    if (errors.empty()) errors.push_back({.message = std::string(trim(log))});
    return errors;
}

std::optional<std::string> missing_header(const ProcessResult& result) {
    const auto [file, line, message] = parse_errors(result.errors).back();
    if (message.ends_with("' file not found")) return std::string(split(message, '\'')[1]);
    const std::size_t end = message.find(": No such file or directory");
    if (end == std::string::npos || line == 0) return std::nullopt;
    return message.substr(0, end);
}

/// The files that a Makefile rule depends on.
std::vector<std::string> prerequisites(std::string_view rule) {
    const std::string quotes_kept = replace_all(replace_all(rule, "\"", "\\\""), "'", "\\'");
    return split_words(replace_all(replace_all(quotes_kept, "\\\n", " "), "$$", "$"));
}

/// One source on its way through nvcc.
class CompileRun {
public:
    explicit CompileRun(const CompileJob& job)
        : job_(job), nvcc_(job.options), source_(nvcc_.add_source(job.path, job.text)) {
        create_directories(nvcc_.folder() / stand_in_folder);
        for (const EmbeddedFile& file : stand_in_headers()) {
            write_file(nvcc_.folder() / stand_in_folder / file.name, file.text);
        }
    }

    ToolOutput run() {
        while (true) {
            auto debug = std::async(std::launch::async, [&] {
                return to_ptx({"-G", "-o", "debug.ptx"});
            });
            const ProcessResult result =
                to_ptx({"-lineinfo", "-o", "fast.ptx", "-Xcompiler", "-MD,-MF,fast.d"});
            const ProcessResult debug_result = debug.get();
            if (const auto header = missing_header(result); header && stand_in_for(*header))
                continue;

            const std::string log = without_workspace(result.errors + result.output);
            if (contains(log, "Failed to preprocess host compiler") ||
                contains(log, "unsupported GNU version")) {
                fail<MachineError>(
                    "nvcc needs a host C++ compiler that it supports; install g++, or name one in "
                    "NVCC_CCBIN:\n{}",
                    trim(log));
            }
            const auto is_settled = [](const ProcessResult& run) {
                return run.status == 0 || parse_errors(run.errors).front().line > 0;
            };
            return {.texts = {result.status == 0 ? read_ptx("fast.ptx") : "",
                              debug_result.status == 0 ? read_ptx("debug.ptx") : "", log,
                              join(missing_, "\n")},
                    .watched = watched_files(),
                    .is_repeatable = is_settled(result) && is_settled(debug_result) &&
                                     exists(nvcc_.folder() / "fast.d")};
        }
    }

private:
    ProcessResult to_ptx(std::vector<std::string> arguments) const {
        // With --version, ptxas skips a check that only costs time and refuses quotes in paths.
        arguments.insert(arguments.end(),
                         {"-ptx", "-w", "-Xptxas", "--version", "-x", "cu", source_, "-Xcompiler",
                          fmt::format("-idirafter,{}", stand_in_folder)});
        const bool names_its_own =
            std::ranges::any_of(job_.options.flags, [](const std::string& flag) {
                return contains(flag, "-arch") || contains(flag, "-gencode") ||
                       contains(flag, "-generate-code");
            });
        if (!names_its_own) arguments.push_back("-arch=" + architecture_name(job_.architecture));
        return nvcc_.run(arguments);
    }

    bool stand_in_for(const std::string& header) {
        const fs::path relative = (fs::path(stand_in_folder) / header).lexically_normal();
        const fs::path file = nvcc_.folder() / relative;
        std::error_code error;
        if (!relative.string().starts_with(stand_in_root) || exists(file, error) ||
            missing_.size() == most_missing_headers) {
            return false;
        }
        create_directories(file.parent_path(), error);
        write_file(file, is_pytorch_header(header) ? "#include <warpcost_pytorch.cuh>\n" : "");
        missing_.push_back(header);
        return true;
    }

    std::string without_workspace(std::string_view text) const {
        return replace_all(text, canonical(nvcc_.folder()).string(), "");
    }

    std::string read_ptx(std::string_view name) const {
        return replace_all(without_workspace(read_file(nvcc_.folder() / name)), "\\\"", "\\042");
    }

    /// What was included, and every place where a new file would be found in its stead.
    std::vector<std::string> watched_files() const {
        std::vector<std::string> folders = job_.options.include_folders;
        folders.insert(folders.end(), job_.options.system_folders.begin(),
                       job_.options.system_folders.end());
        folders.push_back(job_.path.parent_path());
        std::set<std::string> watched;
        std::set<std::string> names(missing_.begin(), missing_.end());
        const fs::path rule = nvcc_.folder() / "fast.d";
        for (const std::string& file : prerequisites(exists(rule) ? read_file(rule) : "")) {
            if (!file.starts_with('/') || file.starts_with(nvcc_.folder().string())) continue;
            watched.insert(file);
            names.insert(fs::path(file).filename());
            for (const std::string& folder : folders) {
                if (file.starts_with(folder + "/")) names.insert(file.substr(folder.size() + 1));
            }
        }
        for (const std::string& folder : folders) {
            for (const std::string& name : names) watched.insert(fs::path(folder) / name);
        }
        for (const std::string& name : missing_) {
            for (const fs::path& folder : folders_of(watched)) watched.insert(folder / name);
        }
        return {watched.begin(), watched.end()};
    }

    static std::set<fs::path> folders_of(const std::set<std::string>& files) {
        std::set<fs::path> folders;
        for (const std::string& file : files) {
            if (!file_stamp(file).empty()) folders.insert(fs::path(file).parent_path());
        }
        return folders;
    }

    const CompileJob& job_;
    NvccWorkspace nvcc_;
    std::string source_;
    std::vector<std::string> missing_;
};

std::vector<std::string> compile_key(const CompileJob& job) {
    const std::string nvcc = require_nvcc();
    std::vector<std::string> key{"ptx",
                                 nvcc,
                                 file_stamp(nvcc),
                                 file_stamp(find_program("gcc").value_or("")),
                                 architecture_name(job.architecture),
                                 job.path,
                                 job.text};
    const SortedOptions& options = job.options;
    for (const auto* list : {&options.macros, &options.include_folders, &options.system_folders,
                             &options.forced_includes, &options.flags}) {
        key.push_back(std::to_string(list->size()));
        key.insert(key.end(), list->begin(), list->end());
    }
    for (const char* variable :
         {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
        key.push_back(environment_variable(variable).value_or(""));
    }
    for (const EmbeddedFile& file : stand_in_headers()) key.emplace_back(file.text);
    return key;
}

}  // namespace

Compilation compile_to_ptx(const CompileJob& job) {
    std::vector<std::string> texts =
        cached(compile_key(job), [&] { return CompileRun(job).run(); });
    Compilation result{.ptx = std::move(texts.at(0)), .debug_ptx = std::move(texts.at(1))};
    if (result.ptx.empty()) result.errors = parse_errors(texts.at(2));
    for (const std::string_view header : split(texts.at(3), '\n')) {
        if (!header.empty()) result.missing_headers.emplace_back(header);
    }
    return result;
}

bool is_pytorch_header(std::string_view name) {
    constexpr std::array folders{"torch/", "ATen/", "c10/", "THC/", "pybind11/"};
    return std::ranges::any_of(folders,
                               [&](const char* folder) { return name.starts_with(folder); });
}

}  // namespace warpcost
