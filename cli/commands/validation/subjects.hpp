#pragma once

// The launches that `validate` and `calibrate` work on, from inputs to measurements.

#include <exception>
#include <optional>
#include <span>
#include <vector>

#include "cli/commands/common/launches.hpp"
#include "cli/options/arguments.hpp"
#include "gpu/measure.hpp"
#include "validate/src/recording.hpp"

namespace warpcost::cli {

struct Subject {
    std::string name;  ///< Tells it from the others.
    validate::LaunchId id;
    Launch launch;
    bool counted = true;  ///< As in gpu::Job.
};

/// What went wrong with some launches while the others went on.
struct Setbacks {
    std::vector<Failure> failures;
    int status = 0;
    std::vector<Warning> warnings;  ///< Those that no comparison carries.

    /// Keeps it for the report, and prints it.
    void warn(const Warning& warning);
    /// The same for the guesses and warnings of a launch that is not predicted.
    void warn_of(const Subject& subject);
    void add(const std::string& name, const std::exception_ptr& failure);
};

/// --save, --measured, --method and --timeout.
OptionGroup measurement_options();

/// Also refuses a --save that could not be written, and options that --measured would void.
gpu::MeasureOptions measure_options_of(const Arguments& arguments);

std::vector<Subject> prepare_subjects(std::span<const Input> inputs, const Card& card,
                                      unsigned threads, Setbacks& setbacks);

/// One job for each subject. Those that cannot have one are removed.
std::vector<gpu::Job> jobs_for(std::vector<Subject>& subjects, const Card& card,
                               const SimulationOptions& options, Setbacks& setbacks);

/// Measures on the GPU at hand, and removes the subjects that fail there.
validate::Recording measure_subjects(std::vector<Subject>& subjects, const gpu::Device& device,
                                     const Card& card, const SimulationOptions& simulation,
                                     gpu::MeasureOptions options, Setbacks& setbacks);

}  // namespace warpcost::cli
