#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/result/result.hpp"
#include "gpu/device.hpp"
#include "report/text/terminal.hpp"
#include "validate/src/comparison.hpp"

namespace warpcost::validate {

/// Predictions beside measurements.
struct ValidationReport {
    CardSummary card;
    gpu::Device device;
    std::set<std::string> methods;
    bool warm = false;
    std::vector<Comparison> comparisons;
    std::vector<std::string> unmeasured;
    std::vector<Failure> failures;
    std::vector<Warning> warnings;  ///< Of no one case.
};

/// Each once, after the name of the first case that has it.
std::vector<std::string> case_warnings(const ValidationReport& report);

std::string render_validation(const ValidationReport& report, const report::Style& style);

std::string_view figure_title(Figure figure);  ///< "L2 sectors"
std::string error_phrase(double error);        ///< "+12.5%"

}  // namespace warpcost::validate
