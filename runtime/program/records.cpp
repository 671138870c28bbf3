#include "runtime/program/records.hpp"

#include <fmt/core.h>

#include <charconv>

namespace warpcost::runtime {

std::string encode_record(std::string_view tag, std::string_view text) {
    return fmt::format("{} {}\n{}\n", tag, text.size(), text);
}

std::vector<Record> decode_records(std::string_view bytes) {
    std::vector<Record> records;
    while (true) {
        const std::size_t space = bytes.find(' ');
        const std::size_t newline = bytes.find('\n');
        if (newline == std::string_view::npos || space > newline) return records;
        std::size_t length = bytes.size();
        std::from_chars(&bytes[space + 1], &bytes[newline], length);
        if (length >= bytes.size() - newline - 1) return records;
        records.push_back(
            {std::string(bytes.substr(0, space)), std::string(bytes.substr(newline + 1, length))});
        bytes.remove_prefix(newline + length + 2);
    }
}

}  // namespace warpcost::runtime
