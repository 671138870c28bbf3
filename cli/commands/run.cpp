#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/wording.hpp"
#include "base/text/yaml.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/commands/common/conclusion.hpp"
#include "cli/options/launch_options.hpp"
#include "cli/options/output_options.hpp"
#include "runtime/program/profile.hpp"
#include "runtime/program/render.hpp"
#include "runtime/program/run_program.hpp"

namespace warpcost::cli {
namespace {

OptionGroup program_options() {
    return {"Program",
            {{"kernel", "NAME", "report only this kernel; the others still run"},
             {"save", "FILE.yaml", "save the first reported launch, with its data, as a case file"},
             {"save-launch", "N", "save launch number N instead, counting from 0"},
             {"padding", "BYTES", "allow accesses this far past the end of each allocation"}}};
}

/// Empty without --save.
std::filesystem::path case_file_of(const Arguments& arguments) {
    const auto file = arguments.value("save");
    if (!file) {
        if (arguments.has("save-launch")) fail("--save-launch needs --save FILE.yaml");
        return {};
    }
    std::filesystem::path case_file = std::filesystem::absolute(*file);
    if (!yaml::is_file_name(*file)) {
        fail("--save {}: a case file's name ends in .yaml", *file);
    }
    if (!is_directory(case_file.parent_path())) {
        fail("--save {}: there is no such folder", *file);
    }
    check_destination(*file, "--save", arguments);
    const std::filesystem::path report = arguments.value("output").value_or("");
    if (report.extension() == ".ptx" || report.extension() == ".npy") {
        fail("-o {}: --save writes files of that kind; choose another name", report.string());
    }
    return case_file;
}

runtime::RunSettings run_settings_of(const Arguments& arguments, const Output& output) {
    const std::filesystem::path case_file = case_file_of(arguments);
    const std::vector<Card> cards = cards_of(arguments);
    if (cards.size() > 1) fail("`run` takes one card; run it once for each");
    runtime::RunSettings settings{
        .card = cards.front(),
        .simulation = simulation_options_of(arguments),
        .extras = extras_for(arguments, output),
        .cold = arguments.has("cold"),
        .l1 = l1_of(arguments),
        .padding = parse_bytes(arguments.value("padding").value_or("0"), "--padding")};
    settings.kernels = arguments.listed("kernel");
    settings.case_file = case_file;
    settings.saved_launch = arguments.count("save-launch");
    return settings;
}

/// Says what was asked for and did not happen, and returns the status that this calls for.
int check_requests(const runtime::RunLog& log, const runtime::RunSettings& settings) {
    if (log.launches.empty() && !log.unreported_kernels.empty()) {
        print_error(fmt::format("no launch is of --kernel {}; the program launched {}",
                                wording::listed(settings.kernels),
                                wording::listed(log.unreported_kernels)));
        return status::bad_input;
    }
    if (!settings.case_file.empty() && !log.saved_launch) {
        print_error("nothing was saved: the program made no such launch");
        return status::bad_input;
    }
    return status::done;
}

/// Many programs check no call, and would end with status 0 on results that were never computed.
int check_launch_errors(const runtime::ProgramRun& run) {
    if (run.status != 0 || run.log.unchecked_errors.empty()) return status::done;
    print_error(fmt::format("a launch failed with {}, and the program never looked at that error",
                            wording::listed(run.log.unchecked_errors)));
    return status::bad_input;
}

void print_troubles(const runtime::ProgramRun& run) {
    for (const Failure& failure : run.log.failures) {
        print_error(failure.case_name + ' ' + failure.error);
    }
    if (run.log.stop) print_error(run.log.stop->message);
    if (run.signal != 0) {
        print_error(fmt::format("the program was ended by signal {} ({})", run.signal,
                                strsignal(run.signal)));
    }
}

int run_whole_program(const Arguments& arguments) {
    Output output = output_of(
        arguments, {Format::text, Format::json, Format::csv, Format::html, Format::diagnostics});
    output.stream = Stream::error;
    const runtime::RunSettings settings = run_settings_of(arguments, output);
    const UserLimits limits(arguments);
    const std::vector<std::string> files = arguments.operands();
    const runtime::ProgramRun run = runtime::run_program(
        {{files.begin(), files.end()}, arguments.trailing, compiler_options_of(arguments)},
        settings);

    const Report report = runtime::report_by_launch(run.log);
    output.write(render_program(run.log, report, output.style()));
    print_caveats(featured_report(run.log), output);
    print_troubles(run);
    if (run.log.stop) {
        return run.log.stop->machine_lacks ? status::machine_lacks : status::bad_input;
    }
    const int ours = std::max(
        {check_launch_errors(run), check_requests(run.log, settings), limits.enforce(report)});
    return run.status != 0 ? run.status : ours;
}

}  // namespace

Command run_command() {
    return {
        .name = "run",
        .summary = "run a whole CUDA program on the model, and report each kernel",
        .operands = "FILE...",
        .description =
            "FILE is the program's sources (.cu, .cpp, .c), or an executable that holds PTX and "
            "was built with `-cudart shared`. The program really runs, with your rights: run "
            "only what you trust. Its kernels are interpreted, so its own checks pass, and its "
            "CUDA events give the card's predicted time. Host clocks measure the simulator.\n\n"
            "The report goes to standard error, or to -o. Caches keep what the last launch "
            "left, unless --cold or --warm is given. The exit status is the program's own, but 2 "
            "in place of 0 if it ignored a kernel's fault or a refused launch.",
        .examples = {"warpcost run app.cu -- 1024",
                     "warpcost run main.cpp kernels.cu -I include --gpu t4",
                     "warpcost run build/app --kernel transpose --save transpose.yaml"},
        .options = {program_options(), compiler_options(), card_options(), simulation_options(),
                    limit_options(), output_options()},
        .run = run_whole_program,
        .passes_arguments_on = true};
}

}  // namespace warpcost::cli
