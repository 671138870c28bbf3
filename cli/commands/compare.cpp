#include <boost/algorithm/string/predicate.hpp>

#include "commands/common/command.hpp"
#include "commands/common/conclusion.hpp"
#include "options/launch_options.hpp"
#include "options/output_options.hpp"

namespace warpcost::cli {
namespace {

bool is_saved_report(const Arguments::Given& given) {
    return given.name.empty() && boost::iends_with(given.value, ".json");
}

int run_compare(const Arguments& arguments) {
    const Output output = output_of(arguments);
    const UserLimits limits = limits_of(arguments);
    std::vector<SavedReport> saved;
    Arguments live;
    for (const Arguments::Given& given : arguments.given) {
        if (is_saved_report(given)) {
            saved.push_back(load_report(given.value));
        } else {
            live.given.push_back(given);
        }
    }
    Options options = options_of(arguments, output);
    options.advice &= output.format != Format::text;
    const bool has_inputs = saved.empty() || live.has("") || live.has("formula");
    return conclude(
        {session_of(arguments).compare(has_inputs ? inputs_of(live) : std::vector<Input>(), options,
                                       std::move(saved))},
        limits, output,
        {.layout = Shown::Layout::comparison, .profiler = arguments.has("profiler")});
}

}  // namespace

Command compare_command() {
    return {.name = "compare",
            .summary = "variants or cards side by side, and the difference that matters",
            .operands = "INPUT...",
            .description =
                "Puts several inputs, formulas, kernels or cards side by side, and compares each "
                "variant with the first. An INPUT may also be a report saved as FILE.json; saved "
                "reports come first.",
            .examples = {"warpcost compare -e 'a[i]' -e 'a[i+1]' -e 'a[2*i]' --gpu all",
                         "warpcost compare transpose.cu --kernel naive,padded --size 4096,4096 "
                         "--block 32,32 --arg n=4096",
                         "warpcost compare before.json after.json"},
            .options = prediction_options(),
            .run = run_compare};
}

}  // namespace warpcost::cli
