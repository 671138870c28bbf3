#pragma once

#include "cli/commands/validation/subjects.hpp"
#include "cli/streams/output.hpp"

namespace warpcost::cli {

/// What the user asked of `validate`.
struct ValidationRequest {
    explicit ValidationRequest(const Arguments& given);

    const Arguments& arguments;
    Output output;
    SimulationOptions simulation;
    gpu::MeasureOptions measuring;
    std::optional<double> tolerance;  ///< As a fraction.
    std::vector<Input> inputs;        ///< Empty with --predicted.

    /// The card of --gpu, or else the one that measured, or else the default.
    Card card_for(const std::string& measured_on, Setbacks& setbacks) const;
};

/// Throws a MachineError that says what to do without a GPU.
gpu::Device device_at_hand();

/// What --measured names, or else the GPU at hand with no records yet.
validate::Recording recording_to_start_from(const Arguments& arguments);

/// Writes it if --save asks for that.
void save_recording(const validate::Recording& recording, const Arguments& arguments);

/// Prints the failures, and returns the exit status.
int conclude_validation(const Setbacks& setbacks, bool exceeded);

int validate_costs(const ValidationRequest& request);
int validate_results(const ValidationRequest& request);

}  // namespace warpcost::cli
