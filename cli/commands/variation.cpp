#include "cli/commands/variation.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "cli/options/arguments.hpp"

namespace warpcost::cli {
namespace {

void append_value_range(std::vector<std::string>& values, std::string_view range) {
    const std::size_t dots = range.find("..");
    const std::size_t colon = std::min(range.find(':', dots), range.size());
    const WideInteger first = parse_integer(range.substr(0, dots), "--vary");
    const WideInteger last = parse_integer(range.substr(dots + 2, colon - dots - 2), "--vary");
    const std::string_view step_text = colon == range.size() ? "1" : range.substr(colon + 1);
    const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
    const WideInteger step = parse_integer(step_text.substr(multiplies ? 1 : 0), "--vary");
    if (multiplies && first < 1) {
        fail("--vary: doublings and other factors cannot start at {0}; write {0},1{1}",
             range.substr(0, dots), range.substr(dots));
    }
    if (last < first || step < (multiplies ? 2 : 1)) {
        fail("--vary: the range `{}` does not rise; write 1..32, 0..64:4 or 1..1024:x2", range);
    }
    for (WideInteger value = first; value <= last && values.size() <= most_sweep_points;
         value = multiplies ? value * step : value + step) {
        values.push_back(std::to_string(static_cast<std::int64_t>(value)));
    }
}

/// `text` with `word` replaced wherever it is a whole name.
std::string with_word_replaced(std::string_view text, std::string_view word, std::string_view by) {
    std::string replaced;
    while (!text.empty()) {
        const auto length = std::ranges::find_if_not(text, is_name_character) - text.begin();
        const std::string_view token = text.substr(0, std::max<std::size_t>(length, 1));
        replaced += token == word ? by : token;
        text.remove_prefix(token.size());
    }
    return replaced;
}

bool mentions_word(std::string_view text, std::string_view word) {
    return with_word_replaced(text, word, "") != text;
}

std::optional<std::string> Input::*launch_option_called(std::string_view name) {
    if (name == "block") return &Input::block;
    if (name == "grid") return &Input::grid;
    if (name == "size") return &Input::size;
    if (name == "shared") return &Input::shared;
    if (name == "type") return &Input::element_type;
    return nullptr;
}

bool sets_name(std::span<const std::string> settings, std::string_view name) {
    return std::ranges::any_of(settings, [&](std::string_view setting) {
        return setting.substr(0, setting.find('=')) == name;
    });
}

/// Prepares the input's first launch with the variation's first value.
Launch trial_launch(Variation variation, Variation::Target target, Input input, const Card& card) {
    variation.target = target;
    input.shares_arguments = false;
    return plan_launches(variation.applied_to(input, variation.values.front()), card.cc)
        .at(0)
        .prepare(card);
}

bool is_macro_of_source(const Variation& variation, const Input& input, const Card& card) {
    const Launch launch = trial_launch(variation, Variation::Target::macro, input, card);
    return std::ranges::any_of(launch.sources, [&](const auto& source) {
        return mentions_word(source.second.text, variation.name);
    });
}

}  // namespace

Input Variation::applied_to(Input input, const std::string& value) const {
    for (std::optional<std::string>* option :
         {&input.grid, &input.size, &input.block, &input.shared}) {
        if (*option) *option = with_word_replaced(**option, name, value);
    }
    if (target == Target::argument) {
        input.arguments.push_back(name + '=' + value);
    } else if (target == Target::macro) {
        std::erase_if(input.compiler.defines, [&](const std::string& define) {
            return sets_name({&define, 1}, name);
        });
        input.compiler.defines.push_back(name + '=' + value);
    } else if (const auto option = launch_option_called(name)) {
        if (option == &Input::grid || option == &Input::size)
            input.grid = input.size = std::nullopt;
        input.*option = value;
    } else if (value == "on" || value == "off") {
        input.l1 = value == "on";
    } else {
        fail("--vary l1 takes on and off, not `{}`", value);
    }
    return input;
}

Variation parse_variation(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
        fail("--vary takes NAME=VALUES, such as stride=1,2,4 or offset=0..32, not `{}`", text);
    }
    Variation variation{.name = std::string(trim(text.substr(0, equals)))};
    for (const std::string& item : split_list(text.substr(equals + 1))) {
        if (item.empty()) fail("--vary {}: a value is missing", text);
        if (contains(item, "..") && !item.starts_with('@') && !item.starts_with('{')) {
            append_value_range(variation.values, item);
        } else {
            variation.values.push_back(item);
        }
    }
    return variation;
}

Variation::Target target_of(const Variation& variation, const Input& input, const Card& card) {
    using Target = Variation::Target;
    const std::string& name = variation.name;
    const bool is_option = name == "l1" || launch_option_called(name) != nullptr;
    if (sets_name(input.arguments, name)) return Target::argument;
    if (sets_name(input.compiler.defines, name)) return Target::macro;
    if (name == "block") return Target::launch_option;
    if (input.kind == Input::Kind::formula) {
        return is_option && !mentions_word(input.value, name) ? Target::launch_option
                                                              : Target::argument;
    }
    try {
        trial_launch(variation, Target::argument, input, card);
        return Target::argument;
    } catch (const InputError&) {
        if (is_option) return Target::launch_option;
    }
    // If it is neither, each point fails as an argument would, which suggests the nearest name.
    try {
        return is_macro_of_source(variation, input, card) ? Target::macro : Target::argument;
    } catch (const InputError&) {
        return lower_case(name) == name ? Target::argument : Target::macro;
    }
}

}  // namespace warpcost::cli
