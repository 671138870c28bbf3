#include "sim/input/compiler/workspace.hpp"

#include "base/error.hpp"
#include "base/text/text.hpp"
#include "sim/input/compiler/toolkit.hpp"

namespace warpcost {
namespace {

/// In quotes, as both C and the host compiler's option files read them.
std::string in_double_quotes(std::string_view text) {
    return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

/// Other macros are defined after CUDA's own headers, which `-D T=float` would break.
bool configures_the_toolkit(std::string_view macro) {
    if (macro.starts_with('-')) macro.remove_prefix(1);
    return macro.starts_with('_') || macro.starts_with("CUDA") || macro.starts_with("NDEBUG");
}

std::string macro_directives(const std::string& macro) {
    if (macro.starts_with('-')) return fmt::format("#undef {}\n", macro.substr(1));
    const std::size_t equals = macro.find('=');
    return fmt::format("#undef {}\n#define {} {}\n\n", macro.substr(0, macro.find_first_of("=(")),
                       macro.substr(0, equals),
                       equals == std::string::npos ? "1" : macro.substr(equals + 1));
}

}  // namespace

NvccWorkspace::NvccWorkspace(SortedOptions options)
    : options_(std::move(options)), nvcc_(require_nvcc()) {
    std::string prelude = "#line 1 \"<command line>\"\n";
    for (const std::string& macro : options_.macros) {
        if (!configures_the_toolkit(macro)) prelude += macro_directives(macro);
    }
    for (const std::string& file : options_.forced_includes)
        prelude += "#include \"" + file + "\"\n";
    write_file(folder() / "warpcost-prelude.h", prelude);
    write_host_options();
}

std::string NvccWorkspace::add_source(const std::filesystem::path& path, std::string_view text) {
    const std::string extension = path.extension();
    const bool is_host_only =
        extension == ".c" || extension == ".cc" || extension == ".cpp" || extension == ".cxx";
    std::string name = fmt::format("source{}{}", sources_.size(), is_host_only ? extension : ".cu");
    sources_.push_back(absolute(path));
    write_file(
        folder() / name,
        fmt::format("#line 1 {}\n{}\n",
                    replace_all(in_double_quotes(sources_.back().string()), "\n", "\\n"), text));
    write_host_options();
    return name;
}

void NvccWorkspace::write_host_options() const {
    std::string text;
    const auto add = [&](std::string_view option, const std::string& value) {
        text += fmt::format("{} {}\n", option, in_double_quotes(value));
    };
    for (const std::filesystem::path& source : sources_) add("-iquote", source.parent_path());
    for (const std::string& path : options_.include_folders) add("-I", path);
    for (const std::string& path : options_.system_folders) add("-isystem", path);
    for (const std::string& macro : options_.macros) {
        if (!configures_the_toolkit(macro)) continue;
        macro.starts_with('-') ? add("-U", macro.substr(1)) : add("-D", macro);
    }
    write_file(folder() / "host.options", text);
}

ProcessResult NvccWorkspace::run(const std::vector<std::string>& arguments) const {
    std::vector<std::string> command{nvcc_, "-Xcompiler", "@host.options", "-include",
                                     "warpcost-prelude.h"};
    std::string standard = "-std=c++17";
    for (const std::string& flag : options_.flags) {
        if (flag.starts_with("-std=")) {
            standard = flag;
        } else {
            command.push_back(flag);
        }
    }
    command.push_back(standard);
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_process({.command = command,
                        .folder = folder(),
                        .environment = {{"TMPDIR", folder()}, {"LC_ALL", "C"}}});
}

}  // namespace warpcost
