#include "sim/input/compiler/options.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text/text.hpp"
#include "sim/input/compiler/build_folder.hpp"

namespace warpcost {
namespace {

/// Steps through a command line, whose options have their value attached or in the next word.
class OptionReader {
public:
    explicit OptionReader(const std::vector<std::string>& words) : words_(words) {}

    bool done() const { return next_ == words_.size(); }
    const std::string& take() { return words_[next_++]; }

    std::optional<std::string> take_value(std::string_view short_name, std::string_view long_name) {
        for (const std::string_view name : {short_name, long_name}) {
            if (!words_[next_].starts_with(name)) continue;
            const std::string attached = take().substr(name.size());
            if (!attached.empty()) return attached.substr(attached[0] == '=' ? 1 : 0);
            if (done()) fail("the compiler option {} needs a value", name);
            return take();
        }
        return std::nullopt;
    }

private:
    const std::vector<std::string>& words_;
    std::size_t next_ = 0;
};

const std::string& checked_macro(const std::string& macro) {
    const std::string name = macro.substr(0, macro.find_first_of("=("));
    if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_name_character) ||
        contains(macro, "\n")) {
        fail("-D {}: write NAME or NAME=VALUE, on one line", shell_word(macro));
    }
    return macro;
}

const std::string& checked_flag(const std::string& flag) {
    if (shell_word(flag) != flag) {
        fail(
            "the compiler flag {} has characters that nvcc would hand to a shell; give macros "
            "with -D and folders with -I",
            shell_word(flag));
    }
    return flag;
}

}  // namespace

void SortedOptions::add(const std::vector<std::string>& words,
                        const std::filesystem::path& folder) {
    const auto resolve = [&](const std::string& path) { return absolute(folder / path).string(); };
    for (OptionReader reader(words); !reader.done();) {
        if (const auto macro = reader.take_value("-D", "--define-macro")) {
            macros.push_back(checked_macro(*macro));
        } else if (const auto name = reader.take_value("-U", "--undefine-macro")) {
            macros.push_back("-" + checked_macro(*name));
        } else if (const auto include = reader.take_value("-I", "--include-path")) {
            include_folders.push_back(resolve(*include));
        } else if (const auto system = reader.take_value("-isystem", "--system-include")) {
            system_folders.push_back(resolve(*system));
        } else if (const auto file = reader.take_value("-include", "--pre-include")) {
            forced_includes.push_back(exists(folder / *file) ? resolve(*file) : *file);
        } else if (const auto cap = reader.take_value("-maxrregcount", "--maxrregcount")) {
            flags.push_back(checked_flag("-maxrregcount=" + *cap));
            ptxas_flags.push_back(flags.back());
        } else if (const auto list = reader.take_value("-Xptxas", "--ptxas-options")) {
            for (const std::string_view flag : split(checked_flag(*list), ','))
                ptxas_flags.emplace_back(flag);
            if (contains(*list, "-dlcm=")) l1 = contains(*list, "-dlcm=ca");
        } else if (const auto standard = reader.take_value("-std", "--std")) {
            flags.push_back(checked_flag("-std=" + replace_all(*standard, "gnu++", "c++")));
        } else {
            flags.push_back(checked_flag(reader.take()));
        }
    }
}

SortedOptions sort_options(const CompilerOptions& options, const std::filesystem::path& source) {
    std::vector<std::string> words;
    for (const std::string& macro : options.defines) words.insert(words.end(), {"-D", macro});
    for (const std::string& folder : options.include_folders)
        words.insert(words.end(), {"-I", folder});
    for (const std::string& flag : options.flags) {
        const std::vector<std::string> parts = split_words(flag);
        words.insert(words.end(), parts.begin(), parts.end());
    }
    SortedOptions sorted;
    if (options.build_folder) sorted = options_of_build(*options.build_folder, source);
    const auto folders_of_build = std::ssize(sorted.include_folders);
    sorted.add(words, std::filesystem::current_path());
    // The user's macros win by coming last, and their folders by coming first.
    auto& folders = sorted.include_folders;
    std::rotate(folders.begin(), folders.begin() + folders_of_build, folders.end());
    return sorted;
}

std::vector<std::string> split_words(std::string_view command) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (std::size_t at = 0; at < command.size(); ++at) {
        const char c = command[at];
        if (quote == 0 && trim({&c, 1}).empty()) {
            in_word = false;
            continue;
        }
        if (!in_word) words.emplace_back();
        in_word = true;
        const std::string_view next = command.substr(at + 1, 1);
        if (c == '\\' && !next.empty() &&
            (quote == 0 || (quote == '"' && contains("\"\\$`", next)))) {
            words.back() += command[++at];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return words;
}

}  // namespace warpcost
