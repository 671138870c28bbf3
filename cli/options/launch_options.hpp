#pragma once

// Option groups that several commands take, each with the function that reads it.

#include <optional>
#include <vector>

#include "arch/card.hpp"
#include "cli/options/arguments.hpp"
#include "frontend/input.hpp"
#include "sim/engine/simulate.hpp"

namespace warpcost::cli {

/// -D, -I, --nvcc-flag and -p.
OptionGroup compiler_options();
CompilerOptions compiler_options_of(const Arguments& arguments);

/// -e, --case, --kernel, the launch and its arguments.
OptionGroup input_options();

/// One Input for each operand or formula and each --kernel, in the order typed, with the compiler's
/// options. Throws if there is none.
std::vector<Input> inputs_of(const Arguments& arguments);

/// --gpu and --l1.
OptionGroup card_options();
std::vector<Card> cards_of(const Arguments& arguments);  ///< Never empty.
std::optional<bool> l1_of(const Arguments& arguments);

/// --exact, --warm, --cold, --threads, --no-advice and the limits on execution.
OptionGroup simulation_options();
SimulationOptions simulation_options_of(const Arguments& arguments);

}  // namespace warpcost::cli
