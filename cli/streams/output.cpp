#include "cli/streams/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "report/views/views.hpp"

namespace warpcost::cli {
namespace {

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
    const report::Ink ink = Output{.stream = Stream::error}.style().ink;
    write_to_stream(Stream::error, fmt::format("{} {}\n", ink(report::Tone::bad, label),
                                               report::printable(message)));
}

}  // namespace

report::Style Output::style() const {
    const bool colour = !file && is_terminal(stream) && !environment_variable("NO_COLOR");
    return {.format = format, .ink = {colour}, .is_for_file = file.has_value()};
}

bool Output::is_read_at_once() const {
    return !file && (stream == Stream::error || !report::entry_of(format).is_document);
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

bool is_terminal(Stream stream) {
    return isatty(descriptor_of(stream)) != 0 && environment_variable("TERM") != "dumb";
}

void print_output(std::string_view text) { Output{}.write(text); }
void print_error(std::string_view message) { print_labelled("error:", message); }
void print_warning(std::string_view message) { print_labelled("warning:", message); }

void print_caveats(const Report& report, const Output& output) {
    for (const Warning& warning : report.warnings) print_warning(warning.text);
    if (output.is_read_at_once()) return;
    for (const std::string& caveat : report::result_caveats(report.results)) print_warning(caveat);
}

}  // namespace warpcost::cli
