#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "gpu/device.hpp"
#include "validate/answers.hpp"
#include "validate/comparison.hpp"

namespace warpcost::cli {

/// Predictions beside measurements.
struct ValidationReport {
    CardSummary card;
    gpu::Device device;
    std::set<std::string> methods;
    bool warm = false;
    std::vector<validate::Comparison> comparisons;
    std::vector<std::string> unmeasured;
    std::vector<Failure> failures;
};

/// The interpreter's buffers beside a GPU's.
struct AnswersReport {
    std::string card;
    std::vector<std::pair<std::string, std::vector<validate::BufferCheck>>> cases;
    std::vector<Failure> failures;
};

std::string render_validation(const ValidationReport& report, const Output& output);
std::string render_answers(const AnswersReport& report, const Output& output);

std::string validation_json(const ValidationReport& report);
std::string answers_json(const AnswersReport& report);

std::string_view figure_title(validate::Figure figure);  ///< "L2 sectors"
std::string error_phrase(double error);                  ///< "+12.5%"

}  // namespace warpcost::cli
