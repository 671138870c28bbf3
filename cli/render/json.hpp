#pragma once

// The JSON of `validate` and `gpus`. That of predictions is the library's own.

#include <span>
#include <string>

#include "arch/card.hpp"
#include "cli/render/answers.hpp"
#include "cli/render/validation.hpp"

namespace warpcost::cli {

std::string validation_json(const ValidationReport& report);
std::string answers_json(const AnswersReport& report);
std::string cards_json(std::span<const Card> cards);

}  // namespace warpcost::cli
