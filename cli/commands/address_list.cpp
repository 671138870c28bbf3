#include "commands/address_list.hpp"

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "warpcost/text.hpp"

namespace warpcost::cli {
namespace {

constexpr std::string_view idle_lane = "-";

std::vector<std::string> address_words(std::span<const std::string> lists) {
    std::vector<std::string> words;
    boost::split(words, fmt::to_string(fmt::join(lists, " ")), boost::is_any_of(" ,;[]\t\n"));
    std::erase(words, "");
    return words;
}

bool are_addresses(const std::vector<std::string>& words) {
    const auto numbers = std::ranges::count_if(words, is_number);
    return numbers > 0 && numbers + std::ranges::count(words, idle_lane) == std::ssize(words);
}

template <class Kind>
Kind kind_named(const Arguments& arguments, std::string_view option,
                std::initializer_list<Kind> kinds) {
    const std::optional<std::string> typed = arguments.value(option);
    std::vector<std::string> names;
    for (const Kind kind : kinds) {
        if (!typed || *typed == name_of(kind)) return kind;
        names.emplace_back(name_of(kind));
    }
    refuse("--{} takes {}, not `{}`", option, fmt::join(names, ", "), typed.value_or(""));
}

}  // namespace

OptionGroup address_list_options() {
    return {"A list of addresses in place of INPUT",
            {{"addresses", "LIST", "each lane's byte address, from lane 0; - for an idle lane"},
             {"width", "BYTES", "what each lane accesses: 1, 2, 4 (the default), 8, 16 or 32"},
             {"space", "NAME", "global (the default), shared, local or constant"}}};
}

Operation operation_of(const Arguments& arguments) {
    return kind_named(arguments, "op",
                      {Operation::load, Operation::store, Operation::atomic, Operation::reduction});
}

std::optional<WarpAccess> listed_access(const Arguments& arguments) {
    const bool flagged = arguments.has("addresses");
    const std::vector<std::string> words =
        address_words(arguments.values(flagged ? "addresses" : ""));
    if (!flagged && !are_addresses(words)) {
        if (arguments.has("width") || arguments.has("space")) {
            refuse("--width and --space describe a list of addresses; a formula takes --type");
        }
        return std::nullopt;
    }
    if (arguments.has("type")) refuse("a list of addresses takes --width BYTES, not --type");
    if (words.size() > warp_size)
        refuse("a warp has {} lanes, but {} addresses are given", warp_size, words.size());
    const Count width = arguments.count("width", 1, sector_bytes).value_or(sizeof(float));
    if (!std::has_single_bit(width)) refuse("--width takes 1, 2, 4, 8, 16 or 32, not {}", width);

    WarpAccess access{
        .space = kind_named(arguments, "space",
                            {Space::global, Space::shared, Space::local, Space::constant}),
        .operation = operation_of(arguments),
        .width = static_cast<std::uint8_t>(width)};
    for (unsigned lane = 0; lane < words.size(); ++lane) {
        if (words[lane] == idle_lane) continue;
        const Count address = parse_count(words[lane], fmt::format("the address of lane {}", lane));
        if (address % width != 0) {
            refuse(
                "the address of lane {}, {}, is no multiple of the width of {} B, which a GPU "
                "requires; give byte addresses, not indices, or another --width",
                lane, address, width);
        }
        access.lanes |= LaneMask::only(lane);
        access.addresses.at(lane) = {address};
    }
    if (access.lanes.none()) refuse("--addresses needs at least one address, such as 0,4,8,12");
    return access;
}

}  // namespace warpcost::cli
