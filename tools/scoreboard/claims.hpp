#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "tools/scoreboard/board.hpp"

namespace warpcost::scoreboard {

/// The text that each file with a claim about accuracy must have: docs/accuracy.md and its plots,
/// README.md, and the cards' files. It is made from the tables and the measurements alone.
std::map<std::filesystem::path, std::string> claims_of(const Board& board);

}  // namespace warpcost::scoreboard
