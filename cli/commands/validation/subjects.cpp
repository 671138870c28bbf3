#include "cli/commands/validation/subjects.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/parallel.hpp"
#include "cli/commands/common/command.hpp"
#include "cli/options/output_options.hpp"
#include "cli/streams/output.hpp"
#include "cli/streams/progress.hpp"
#include "validate/src/comparison.hpp"
#include "validate/src/sized_job.hpp"

namespace warpcost::cli {
namespace {

gpu::Method method_called(std::string_view name) {
    for (const auto method : {gpu::Method::profiler, gpu::Method::trace, gpu::Method::events}) {
        if (name_of(method) == name) return method;
    }
    fail("--method takes profiler, trace or events, not `{}`", name);
}

Subject subject_of(const PlannedLaunch& planned, const Card& card) {
    Launch launch = planned.prepare(card);
    validate::LaunchId id{.file = std::filesystem::path(planned.file).filename().string(),
                          .case_name = launch.case_name.empty() ? planned.name : launch.case_name,
                          .kernel = launch.kernel_name,
                          .grid = launch.grid,
                          .block = launch.block};
    return {planned.name, std::move(id), std::move(launch)};
}

}  // namespace

void Setbacks::add(const std::string& name, const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        failures.push_back({.case_name = name, .error = message_of(error)});
        status = std::max(status, status_of(error));
    }
}

void Setbacks::warn(const Warning& warning) { print_warning(warnings.emplace_back(warning).text); }

void Setbacks::warn_of(const Subject& subject) {
    for (const Warning& warning :
         validate::with_guesses(subject.launch.assumptions, subject.launch.warnings))
        warn({warning.code, subject.name + ": " + warning.text});
}

OptionGroup measurement_options() {
    return {"Measuring",
            {{"save", "FILE.csv", "record the measurements"},
             {"measured", "FILE.csv", "use recorded measurements, and no GPU"},
             {"method", "NAME",
              "the first way to try: profiler (time and counters; the default), trace or events "
              "(time alone)"},
             {"timeout", "SECONDS", "after which a launch is taken to hang (default 10)"}}};
}

gpu::MeasureOptions measure_options_of(const Arguments& arguments) {
    for (const std::string_view live : {"save", "method", "timeout"}) {
        if (arguments.has("measured") && arguments.has(live)) {
            fail("--{} is for a run on a GPU; leave out either it or --measured", live);
        }
    }
    if (const auto file = arguments.value("save")) check_destination(*file, "--save", arguments);
    gpu::MeasureOptions options;
    if (const auto name = arguments.value("method")) options.method = method_called(*name);
    if (const auto limit = arguments.number("timeout", 0.001)) options.timeout = Seconds(*limit);
    return options;
}

std::vector<Subject> prepare_subjects(std::span<const Input> inputs, const Card& card,
                                      unsigned threads, Setbacks& setbacks) {
    const std::vector<PlannedLaunch> planned = plan_inputs(inputs, card);
    std::vector<gpu::Outcome<Subject>> attempts(planned.size());
    Progress progress("compiling", planned.size());
    parallel_for(planned.size(), threads, [&](std::size_t i) {
        try {
            attempts[i].answer = subject_of(planned[i], card);
        } catch (const std::exception&) {
            attempts[i].failure = std::current_exception();
        }
        progress.update(i, 1);
    });
    require_unread_outputs();
    std::vector<Subject> subjects;
    for (std::size_t i = 0; i < planned.size(); ++i) {
        if (std::optional<Subject>& subject = attempts[i].answer) {
            subjects.push_back(std::move(*subject));
        } else {
            setbacks.add(planned[i].name, attempts[i].failure);
        }
    }
    return subjects;
}

std::vector<gpu::Job> jobs_for(std::vector<Subject>& subjects, const Card& card,
                               const SimulationOptions& options, Setbacks& setbacks) {
    std::vector<gpu::Job> jobs;
    std::vector<Subject> kept;
    Progress progress("sizing buffers", subjects.size());
    for (std::size_t i = 0; i < subjects.size(); ++i) {
        try {
            jobs.push_back(
                validate::sized_job(subjects[i].launch, card, options.limits, options.threads));
            jobs.back().counted = subjects[i].counted;
            kept.push_back(std::move(subjects[i]));
        } catch (const std::exception&) {
            setbacks.add(subjects[i].name, std::current_exception());
        }
        progress.update(i, 1);
    }
    subjects = std::move(kept);
    return jobs;
}

validate::Recording measure_subjects(std::vector<Subject>& subjects, const gpu::Device& device,
                                     const Card& card, const SimulationOptions& simulation,
                                     gpu::MeasureOptions options, Setbacks& setbacks) {
    const std::vector<gpu::Job> jobs = jobs_for(subjects, card, simulation, setbacks);
    std::vector<gpu::Outcome<gpu::Measurement>> outcomes;
    {
        Progress progress("measuring", jobs.size());
        options.progress = [&](std::size_t job, double done) { progress.update(job, done); };
        outcomes = gpu::measure(jobs, options);
    }
    validate::Recording recording{device};
    std::vector<Subject> kept;
    std::string limitation;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const auto& [measurement, failure] = outcomes[i];
        if (failure) {
            setbacks.add(subjects[i].name + (measurement ? ", repeated on its own output" : ""),
                         failure);
        }
        if (!measurement) continue;
        if (limitation.empty()) limitation = measurement->limitation;
        recording.records.push_back({subjects[i].id, *measurement, "this run"});
        kept.push_back(std::move(subjects[i]));
    }
    subjects = std::move(kept);
    if (!limitation.empty()) setbacks.warn({"time_only", "only time is measured: " + limitation});
    return recording;
}

}  // namespace warpcost::cli
