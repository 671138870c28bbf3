#pragma once

// The JSON of `validate`.

#include <string>

#include "validate/src/render/answers.hpp"
#include "validate/src/render/validation.hpp"

namespace warpcost::validate {

std::string validation_json(const ValidationReport& report);
std::string answers_json(const AnswersReport& report);

}  // namespace warpcost::validate
