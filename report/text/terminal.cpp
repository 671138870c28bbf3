#include "report/text/terminal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/text.hpp"

namespace warpcost::report {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

}  // namespace

std::string Ink::operator()(Tone tone, std::string_view text) const {
    // Yellow against cyan, which do not need red to be told from green.
    static constexpr std::array<std::string_view, 5> codes{"", "1", "2", "1;33", "36"};
    if (!colour || tone == Tone::plain || text.empty()) return printable(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)),
                       printable(text));
}

std::string printable(std::string_view text) {
    std::string safe(text);
    for (char& letter : safe) {
        const bool control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
        if (control && letter != '\n') letter = letter == '\t' ? ' ' : '?';
    }
    return safe;
}

std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    bool in_colour_code = false;
    for (const char letter : text) {
        if (letter == '\x1b' || in_colour_code) {
            in_colour_code = letter != 'm';
        } else if (!continues_character(letter)) {
            ++columns;
        }
    }
    return columns;
}

std::string_view first_columns(std::string_view text, std::size_t columns) {
    std::size_t end = 0;
    for (; columns > 0 && end < text.size(); --columns) {
        ++end;
        while (end < text.size() && continues_character(text[end])) ++end;
    }
    return text.substr(0, end);
}

std::string shortened(std::string_view text, std::size_t columns) {
    if (columns_of(text) <= columns) return std::string(text);
    return fmt::format("{}...", first_columns(text, columns - std::min<std::size_t>(columns, 3)));
}

std::string wrapped(std::string_view lead, std::string_view text, std::size_t columns) {
    const std::size_t indent = columns_of(lead);
    const std::string safe = printable(text);
    std::string lines(lead);
    std::size_t column = indent;
    bool must_break = false;
    for (std::size_t start = 0; start <= safe.size();) {
        const std::size_t end = std::min(safe.find_first_of(" \n", start), safe.size());
        const std::string_view word = std::string_view(safe).substr(start, end - start);
        if (must_break || (column > indent && column + 1 + columns_of(word) > columns)) {
            lines += '\n' + std::string(word.empty() ? 0 : indent, ' ');
            column = indent;
        } else if (start > 0) {
            lines += ' ';
            ++column;
        }
        lines += word;
        column += columns_of(word);
        must_break = end < safe.size() && safe[end] == '\n';
        start = end + 1;
    }
    return lines + '\n';
}

std::string paragraphs(std::vector<std::string> texts) {
    std::erase(texts, "");
    return join(texts, "\n");
}

std::string bar_of(double share, std::size_t columns) {
    const auto filled = static_cast<std::size_t>(
        std::lround(std::clamp(share, 0.0, 1.0) * static_cast<double>(columns)));
    return std::string(filled, '#') + std::string(columns - filled, '.');
}

}  // namespace warpcost::report
