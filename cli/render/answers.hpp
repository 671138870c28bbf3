#pragma once

#include <string>
#include <vector>

#include "analysis/result/result.hpp"
#include "cli/output/output.hpp"
#include "validate/src/answers.hpp"

namespace warpcost::cli {

/// The interpreter's buffers beside a GPU's.
struct AnswersReport {
    std::string card;
    std::vector<std::pair<std::string, std::vector<validate::BufferCheck>>> cases;
    std::vector<Failure> failures;
    std::vector<Warning> warnings;
};

std::string render_answers(const AnswersReport& report, const Output& output);

}  // namespace warpcost::cli
