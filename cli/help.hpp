#pragma once

#include <span>
#include <string>

#include "commands/common/command.hpp"

namespace warpcost::cli {

std::string help_for(std::span<const Command> commands);
std::string help_for(const Command& command);

}  // namespace warpcost::cli
