#include "cli/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"

namespace warpcost::cli {
namespace {

constexpr std::array<std::string_view, 6> format_names{"text", "json", "csv",
                                                       "html", "svg",  "diagnostics"};

int descriptor_of(Stream stream) {
    return stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO;
}

/// The error that stopped it, if one did.
std::error_code write_to_stream(Stream stream, std::string_view text) {
    while (!text.empty()) {
        const ssize_t written = ::write(descriptor_of(stream), text.data(), text.size());
        if (written >= 0) {
            text.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR) {
            return {errno, std::generic_category()};
        }
    }
    return {};
}

void print_labelled(std::string_view label, std::string_view message) {
    const Ink ink = Output{.stream = Stream::error}.ink();
    write_to_stream(Stream::error,
                    fmt::format("{} {}\n", ink(Tone::bad, label), printable(message)));
}

Format format_called(std::string_view name, std::initializer_list<Format> offered) {
    std::vector<std::string> names;
    for (const Format format : offered) {
        names.emplace_back(format_names.at(static_cast<std::size_t>(format)));
        if (names.back() == name) return format;
    }
    fail("there is no format `{}` here; --format takes {}", name, join(names, ", "));
}

std::string format_name_for(const std::filesystem::path& file) {
    const std::string extension = file.extension().string();
    const std::string name = extension == ".htm" ? "html" : extension.substr(!extension.empty());
    return std::ranges::find(format_names, name) == format_names.end() ? "text" : name;
}

}  // namespace

void check_destination(const std::filesystem::path& file, std::string_view flag,
                       const Arguments& arguments) {
    std::error_code ignored;
    if (file.empty() || std::filesystem::is_directory(file, ignored)) {
        fail("{} takes the name of a file, not `{}`", flag, file.string());
    }
    if (file.has_parent_path() && !std::filesystem::is_directory(file.parent_path(), ignored)) {
        fail("cannot write {}: there is no folder {}", file.string(), file.parent_path().string());
    }
    constexpr std::array<std::string_view, 5> read_options{"", "baseline", "source", "measured",
                                                           "predicted"};
    for (const Arguments::Given& given : arguments.given) {
        const bool is_read = std::ranges::count(read_options, given.name) > 0;
        if (is_read && std::filesystem::equivalent(file, given.value, ignored)) {
            fail("{} {} would overwrite an input; choose another name", flag, file.string());
        }
    }
}

Ink Output::ink() const {
    return {!file && is_terminal(stream) && !environment_variable("NO_COLOR")};
}

void Output::write(std::string_view text) const {
    if (file) {
        write_file(*file, text);
        return;
    }
    const std::error_code error = write_to_stream(stream, text);
    // A reader that has seen enough, such as `head`, is no failure.
    if (error && error != std::errc::broken_pipe) {
        fail<MachineError>("cannot write the report: {}", error.message());
    }
}

OptionGroup output_options() {
    return {"Output",
            {{"format", "NAME",
              "text, json, csv, html, svg, or diagnostics (`file:line: warning:`); by default, "
              "what the extension of -o says, or text"},
             {"output", "FILE", "write the report to FILE", 'o'}}};
}

Output output_of(const Arguments& arguments, std::initializer_list<Format> offered) {
    Output output;
    if (const auto file = arguments.value("output"); file && file != "-") {
        output.file = *file;
        check_destination(*file, "-o", arguments);
    }
    output.format = format_called(
        arguments.value("format").value_or(format_name_for(output.file.value_or(""))), offered);
    return output;
}

bool is_terminal(Stream stream) {
    return isatty(descriptor_of(stream)) != 0 && environment_variable("TERM") != "dumb";
}

void print_output(std::string_view text) { Output{}.write(text); }
void print_error(std::string_view message) { print_labelled("error:", message); }
void print_warning(std::string_view message) { print_labelled("warning:", message); }

}  // namespace warpcost::cli
