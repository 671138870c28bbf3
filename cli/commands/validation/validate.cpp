#include "arch/catalogue.hpp"
#include "base/error.hpp"
#include "base/system/files.hpp"
#include "cli/command.hpp"
#include "cli/commands/validation/request.hpp"
#include "cli/conclusion.hpp"
#include "cli/shared_options.hpp"

namespace warpcost::cli {
namespace {

void check_validation_modes(const Arguments& arguments) {
    if (arguments.has("no-predict") && !arguments.has("save"))
        fail("--no-predict needs --save FILE.csv");
    if (arguments.has("no-predict") && arguments.has("tolerance")) {
        fail("--no-predict compares nothing; leave out either it or --tolerance");
    }
    if (!arguments.has("predicted")) return;
    if (!arguments.has("measured") || arguments.has("results") || arguments.has("formula") ||
        !arguments.operands().empty()) {
        fail(
            "--predicted takes the place of the inputs: `validate --predicted FILE.json --measured "
            "FILE.csv`");
    }
}

Output validation_output(const Arguments& arguments) {
    using enum Format;
    return arguments.has("results") ? output_of(arguments, {text, json, csv, html})
                                    : output_of(arguments, {text, json, csv, html, svg});
}

Card recognised_card(const std::string& name) {
    try {
        return find_card(name);
    } catch (const InputError&) {
        fail(
            "`{}` is not built in; describe it with `warpcost calibrate -o my.yaml` and give --gpu "
            "my.yaml, or name a card like it with --gpu",
            name);
    }
}

int run_validate(const Arguments& arguments) {
    const ValidationRequest request(arguments);
    return arguments.has("results") ? validate_results(request) : validate_costs(request);
}

}  // namespace

ValidationRequest::ValidationRequest(const Arguments& given)
    : arguments(given),
      output(validation_output(given)),
      simulation(simulation_options_of(given)),
      measuring(measure_options_of(given)) {
    check_validation_modes(given);
    if (std::optional<std::string> percent = given.value("tolerance")) {
        if (percent->ends_with('%')) percent->pop_back();
        tolerance = Arguments{{{"tolerance", *percent}}}.number("tolerance").value_or(0) / 100;
    }
    if (!given.has("predicted")) inputs = inputs_of(given);
}

Card ValidationRequest::card_for(const std::string& measured_on) const {
    if (!arguments.has("gpu") && !measured_on.empty()) return recognised_card(measured_on);
    std::vector<Card> cards = cards_of(arguments);
    if (cards.size() > 1) fail("measurements are of one card; give --gpu one name");
    if (!arguments.has("gpu")) {
        print_warning(
            fmt::format("the measurements name no card, so the {} is assumed; --gpu names another",
                        cards.front().name));
    }
    return std::move(cards.front());
}

gpu::Device device_at_hand() {
    try {
        return gpu::find_device();
    } catch (const MachineError& error) {
        fail<MachineError>(
            "{}; run this where there is one with --save FILE.csv, and here with "
            "--measured FILE.csv",
            error.what());
    }
}

validate::Recording recording_to_start_from(const Arguments& arguments) {
    if (arguments.has("measured")) return validate::load_recordings(arguments.values("measured"));
    return {device_at_hand()};
}

void save_recording(const validate::Recording& recording, const Arguments& arguments) {
    const std::optional<std::string> file = arguments.value("save");
    if (file && !recording.records.empty()) write_file(*file, to_csv(recording));
}

int conclude_validation(const Setbacks& setbacks, bool exceeded) {
    // A lone failure would go without its name, as if there had been no other launch.
    print_failures({.results = {Result{}}, .failures = setbacks.failures});
    return std::max(setbacks.status, exceeded ? status::limit_exceeded : status::done);
}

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
