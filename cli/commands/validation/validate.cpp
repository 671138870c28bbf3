#include "cli/commands/common/command.hpp"
#include "cli/commands/validation/request.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"

namespace warpcost::cli {
namespace {

int run_validate(const Arguments& arguments) {
    const ValidationRequest request(arguments);
    return arguments.has("results") ? validate_results(request) : validate_costs(request);
}

}  // namespace

Command validate_command() {
    const OptionGroup comparing{
        "Comparing",
        {{"tolerance", "PCT",
          "exit with 1 if any case's time, requests or sectors are off by more; with --results, "
          "how far floats may differ"},
         {"results", "", "compare the buffers that the kernel computes, not its costs"},
         {"predicted", "FILE.json", "use a report saved by `predict` in place of inputs"},
         {"no-counters", "", "measure time alone, which is ten times as quick"},
         {"no-predict", "", "only measure and --save"}}};
    return {.name = "validate",
            .summary = "predictions beside measurements from a real GPU",
            .operands = "INPUT...",
            .description =
                "Runs each launch on the GPU at hand, with the same buffers as the prediction, and "
                "shows both with the error of each figure. Without a GPU, --measured reads what "
                "--save recorded, or what `ncu --csv` printed.",
            .examples = {"warpcost validate -e 'out[i] = in[2*i]'",
                         "warpcost validate cases.yaml --save h100.csv",
                         "warpcost validate cases.yaml --measured h100.csv --tolerance 20"},
            .options = {measurement_options(), comparing, input_options(), compiler_options(),
                        card_options(), simulation_options(), output_options()},
            .run = run_validate};
}

}  // namespace warpcost::cli
