#pragma once

// One --vary NAME=VALUES of a sweep.

#include <string>
#include <string_view>
#include <vector>

#include "frontend/input.hpp"

namespace warpcost::cli {

inline constexpr std::size_t most_sweep_points = 4096;

struct Variation {
    enum class Target { argument, launch_option, macro };

    std::string name;
    std::vector<std::string> values;
    Target target = Target::argument;

    /// Also replaces the name where the launch's options use it, as in `--block TILE,TILE`.
    Input applied_to(Input input, const std::string& value) const;
};

/// NAME=1,2,4 or 1..32, in steps (0..64:4), or by factors (1..1024:x2).
Variation parse_variation(std::string_view text);

/// Finds out what the name stands for in this input: an argument, else an option of the launch,
/// else a macro. `input` has the other variations applied.
Variation::Target target_of(const Variation& variation, const Input& input, const Card& card);

}  // namespace warpcost::cli
