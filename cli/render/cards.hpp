#pragma once

#include <span>
#include <string>

#include "arch/card.hpp"
#include "cli/output/output.hpp"

namespace warpcost::cli {

/// A list of the cards, or the rules and values of a lone one.
std::string render_cards(std::span<const Card> cards, const Output& output);

}  // namespace warpcost::cli
