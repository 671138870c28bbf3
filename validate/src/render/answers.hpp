#pragma once

#include <string>
#include <vector>

#include "analysis/result/result.hpp"
#include "report/text/terminal.hpp"
#include "validate/src/answers.hpp"

namespace warpcost::validate {

/// The interpreter's buffers beside a GPU's.
struct AnswersReport {
    std::string card;
    std::vector<std::pair<std::string, std::vector<BufferCheck>>> cases;
    std::vector<Failure> failures;
    std::vector<Warning> warnings;
};

std::string render_answers(const AnswersReport& report, const report::Style& style);

}  // namespace warpcost::validate
