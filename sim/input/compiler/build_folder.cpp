#include "sim/input/compiler/build_folder.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/text.hpp"

namespace warpcost {
namespace {

namespace fs = std::filesystem;

struct BuildStep {
    fs::path folder;
    fs::path file;
    std::vector<std::string> words;
};

fs::path real_path(const fs::path& path) {
    std::error_code error;
    const fs::path real = weakly_canonical(path, error);
    return error ? path : real;
}

std::vector<BuildStep> read_build_steps(const fs::path& database) {
    std::vector<BuildStep> steps;
    try {
        for (const nlohmann::json& entry : nlohmann::json::parse(read_text(database))) {
            const fs::path folder =
                database.parent_path() / entry.at("directory").get<std::string>();
            steps.push_back({folder, real_path(folder / entry.at("file").get<std::string>()),
                             entry.contains("arguments")
                                 ? entry["arguments"].get<std::vector<std::string>>()
                                 : split_words(entry.at("command").get<std::string>())});
        }
    } catch (const nlohmann::json::exception& error) {
        fail("{} is not a compilation database: {}", database.string(), error.what());
    }
    if (steps.empty()) fail("{} lists no files", database.string());
    return steps;
}

/// CUDA comes before C++; then a file that includes the source; then the nearest.
auto likeness(const BuildStep& step, const fs::path& source) {
    const bool is_cuda = step.file.extension() == ".cu";
    std::error_code ignored;
    const bool includes_it = is_cuda && is_regular_file(step.file, ignored) &&
                             contains(read_file(step.file), source.filename().string());
    const auto fork =
        std::mismatch(source.begin(), source.end(), step.file.begin(), step.file.end());
    return std::tuple(is_cuda, includes_it, std::distance(source.begin(), fork.first));
}

/// CMake moves long lists of folders into files of options.
std::vector<std::string> with_option_files(const BuildStep& step) {
    std::vector<std::string> words;
    for (std::size_t k = 0; k < step.words.size(); ++k) {
        const std::string& word = step.words[k];
        std::string file;
        if (word.starts_with('@')) file = word.substr(1);
        if (word.starts_with("--options-file=")) file = word.substr(word.find('=') + 1);
        if ((word == "--options-file" || word == "-optf") && ++k < step.words.size())
            file = step.words[k];
        const auto more =
            file.empty() ? std::vector{word} : split_words(read_text(step.folder / file));
        words.insert(words.end(), more.begin(), more.end());
    }
    return words;
}

/// Leaves out outputs, architectures, warnings and debugging.
std::vector<std::string> language_options(const std::vector<std::string>& words) {
    constexpr auto with_value = std::to_array<std::string_view>(
        {"-D", "-U", "-I", "-isystem", "-include", "-std", "-maxrregcount", "-Xptxas",
         "--define-macro", "--include-path", "--system-include", "--pre-include", "--std",
         "--maxrregcount", "--ptxas-options"});
    constexpr auto alone = std::to_array<std::string_view>(
        {"-expt-", "-extended-lambda", "-use_fast_math", "-restrict", "-fmad=", "-ftz=", "-prec-"});
    std::vector<std::string> kept;
    for (std::size_t k = 0; k < words.size(); ++k) {
        const std::string& word = words[k];
        const std::string one_dash = word.starts_with("--") ? word.substr(1) : word;
        if (std::ranges::any_of(with_value, [&](auto name) { return word.starts_with(name); }) ||
            std::ranges::any_of(alone, [&](auto name) { return one_dash.starts_with(name); })) {
            kept.push_back(word);
        }
        if (std::ranges::count(with_value, word) > 0 && ++k < words.size())
            kept.push_back(words[k]);
    }
    return kept;
}

}  // namespace

SortedOptions options_of_build(const fs::path& build, const fs::path& source) {
    std::error_code ignored;
    const fs::path database =
        is_regular_file(build, ignored) ? build : build / "compile_commands.json";
    if (!exists(database, ignored)) {
        fail("-p: there is no {}; CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
             database.string());
    }
    const std::vector<BuildStep> steps = read_build_steps(database);
    const fs::path wanted = real_path(absolute(source));
    auto best = std::ranges::find(steps, wanted, &BuildStep::file);
    if (best == steps.end()) {
        best = std::ranges::max_element(
            steps, {}, [&](const BuildStep& step) { return likeness(step, wanted); });
    }
    SortedOptions options;
    options.add(language_options(with_option_files(*best)), best->folder);
    return options;
}

}  // namespace warpcost
