#include "cli/output/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"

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
    const Ink ink = Output{.stream = Stream::error}.ink();
    write_to_stream(Stream::error,
                    fmt::format("{} {}\n", ink(Tone::bad, label), printable(message)));
}

}  // namespace

Ink Output::ink() const {
    return {!file && is_terminal(stream) && !environment_variable("NO_COLOR")};
}

bool Output::is_read_at_once() const {
    const bool is_document =
        format == Format::csv || format == Format::html || format == Format::svg;
    return !file && (stream == Stream::error || !is_document);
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

}  // namespace warpcost::cli
