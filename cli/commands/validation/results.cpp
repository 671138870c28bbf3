#include <algorithm>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "cli/commands/validation/request.hpp"
#include "validate/src/render/answers.hpp"

namespace warpcost::cli {
namespace {

validate::RecordedAnswers recorded_answers(const std::vector<std::string>& files) {
    validate::RecordedAnswers all;
    for (const std::string& file : files) {
        validate::RecordedAnswers one = validate::parse_answers(read_text(file), file);
        all.card = one.card;
        all.cases.merge(one.cases);
    }
    return all;
}

void compute_on_gpu(const ValidationRequest& request, std::span<const Subject> subjects,
                    std::span<const gpu::Job> jobs, validate::RecordedAnswers& answers,
                    Setbacks& setbacks) {
    std::vector<gpu::Outcome<gpu::Answers>> outcomes = gpu::compute(jobs, request.measuring);
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        if (std::optional<gpu::Answers>& answer = outcomes[i].answer) {
            answers.cases[subjects[i].name] = std::move(*answer);
        } else {
            setbacks.add(subjects[i].name, outcomes[i].failure);
        }
    }
    const std::optional<std::string> file = request.arguments.value("save");
    if (file && !answers.cases.empty()) write_file(*file, to_csv(answers));
}

}  // namespace

int validate_results(const ValidationRequest& request) {
    const bool live = !request.arguments.has("measured");
    validate::RecordedAnswers answers =
        live ? validate::RecordedAnswers{device_at_hand().name}
             : recorded_answers(request.arguments.values("measured"));
    Setbacks setbacks;
    const Card card = request.card_for(answers.card, setbacks);
    std::vector<Subject> subjects =
        prepare_subjects(request.inputs, card, request.simulation.threads, setbacks);
    for (const Subject& subject : subjects) setbacks.warn_of(subject);
    const std::vector<gpu::Job> jobs = jobs_for(subjects, card, request.simulation, setbacks);
    if (live) compute_on_gpu(request, subjects, jobs, answers, setbacks);
    if (request.arguments.has("no-predict")) return conclude_validation(setbacks, false);

    const ExecutionOptions options{.threads = request.simulation.threads,
                                   .sm_count = card.sms,
                                   .limits = request.simulation.limits};
    validate::AnswersReport report{answers.card};
    bool differ = false;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const std::string& name = subjects[i].name;
        const auto measured = answers.cases.find(name);
        if (live && measured == answers.cases.end()) continue;
        try {
            if (measured == answers.cases.end()) fail("there are no recorded results of that name");
            const auto checks = validate::check_answers(jobs[i], measured->second, options,
                                                        request.tolerance.value_or(0));
            differ |= std::ranges::any_of(checks, &validate::BufferCheck::differing);
            report.cases.emplace_back(name, checks);
        } catch (const std::exception&) {
            setbacks.add(name, std::current_exception());
        }
    }
    report.failures = setbacks.failures;
    report.warnings = setbacks.warnings;
    if (!report.cases.empty()) request.output.write(render_answers(report, request.output.style()));
    return conclude_validation(setbacks, differ);
}

}  // namespace warpcost::cli
