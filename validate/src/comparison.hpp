#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/result/result.hpp"
#include "base/warning.hpp"
#include "gpu/measurement.hpp"

namespace warpcost::validate {

/// What is compared. Each but the first three adds up reads and writes.
enum class Figure { time, bandwidth, dram_bandwidth, requests, sectors, l2_sectors, dram_bytes };

inline constexpr std::array all_figures{
    Figure::time,    Figure::bandwidth,  Figure::dram_bandwidth, Figure::requests,
    Figure::sectors, Figure::l2_sectors, Figure::dram_bytes};

/// As JSON and CSV call it, with its unit: "time_us", "dram_bytes".
std::string_view name_of(Figure figure);

/// One figure, in the unit that its name gives.
struct Difference {
    double predicted = 0;
    double measured = 0;
    /// (predicted - measured) / measured. Traffic is divided by at least 1 MiB of L2 sectors or
    /// 8 MB of DRAM, as the counters also see that much which is not the kernel's.
    double error = 0;
};

struct Comparison {
    std::string case_name;
    std::string kernel;
    std::string group;  ///< Where it came from, to tell sets of cases apart.
    std::string limiter;
    std::optional<double> spread;          ///< Of the measured time.
    std::map<Figure, Difference> figures;  ///< Those that both sides have.
    std::vector<Warning> warnings;
};

/// The warnings, after one that lists the guesses if there are any.
std::vector<Warning> with_guesses(const std::vector<std::string>& assumptions,
                                  std::vector<Warning> warnings);

/// A warm prediction meets the warm time, and no traffic: counters are read from empty caches.
Comparison compare(const Result& predicted, const gpu::Measurement& measured);

/// The sizes of one figure's errors, as fractions.
struct ErrorSummary {
    Count cases = 0;
    double mean = 0;
    double median = 0;
    double worst = 0;
    std::string worst_case;
};

std::map<Figure, ErrorSummary> summarise_errors(std::span<const Comparison> comparisons);

/// Those that a tolerance applies to.
inline constexpr std::array held_figures{Figure::time, Figure::requests, Figure::sectors};

/// Which of them are off by more than `tolerance`, a fraction.
std::vector<Figure> beyond_tolerance(const Comparison& comparison, double tolerance);

}  // namespace warpcost::validate
