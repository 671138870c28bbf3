#include "cli/commands/validation/request.hpp"

#include "arch/catalogue.hpp"
#include "base/error.hpp"
#include "base/system/files.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/commands/common/conclusion.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"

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

Card ValidationRequest::card_for(const std::string& measured_on, Setbacks& setbacks) const {
    if (!arguments.has("gpu") && !measured_on.empty()) return recognised_card(measured_on);
    std::vector<Card> cards = cards_of(arguments);
    if (cards.size() > 1) fail("measurements are of one card; give --gpu one name");
    if (!arguments.has("gpu")) {
        setbacks.warn(
            {"card_assumed",
             fmt::format("the measurements name no card, so the {} is assumed; --gpu names another",
                         cards.front().name)});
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

}  // namespace warpcost::cli
