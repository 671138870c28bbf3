#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/result/result.hpp"

namespace warpcost::report {

/// What text, pages and pictures show. The other formats hold the same whatever it is.
struct Shown {
    enum class Layout { results, warps, comparison, sweep };

    Layout layout = Layout::results;
    bool profiler = false;  ///< The profilers' own figures, with their arithmetic.
    std::string swept;      ///< What a sweep varies.
    /// The command that explains a site of a result, if there is one.
    std::function<std::vector<std::string>(const Result&, const Site&)> explain_command;
};

}  // namespace warpcost::report
