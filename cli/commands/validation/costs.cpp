#include <algorithm>
#include <filesystem>
#include <map>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/suggest.hpp"
#include "base/text/wording.hpp"
#include "cli/commands/validation/request.hpp"
#include "report/json/json.hpp"
#include "validate/src/render/validation.hpp"

namespace warpcost::cli {
namespace {

class CostValidation {
public:
    explicit CostValidation(const ValidationRequest& request) : request_(request) {}

    int run() {
        const Arguments& arguments = request_.arguments;
        recording_ = recording_to_start_from(arguments);
        if (arguments.has("predicted")) {
            for (const std::string& file : arguments.values("predicted")) compare_saved(file);
            return finish();
        }
        const Card card = request_.card_for(recording_.device.name, setbacks_);
        std::vector<Subject> subjects =
            prepare_subjects(request_.inputs, card, request_.simulation.threads, setbacks_);
        if (!arguments.has("measured")) measure(subjects, card);
        if (arguments.has("no-predict")) {
            for (const Subject& subject : subjects) setbacks_.warn_of(subject);
        } else {
            compare_predicted(subjects, card);
        }
        return finish();
    }

private:
    void measure(std::vector<Subject>& subjects, const Card& card) {
        for (Subject& subject : subjects) subject.counted = !request_.arguments.has("no-counters");
        recording_ = measure_subjects(subjects, recording_.device, card, request_.simulation,
                                      request_.measuring, setbacks_);
        save_recording(recording_, request_.arguments);
    }

    const validate::Record* record_for(const std::string& name, const validate::LaunchId& id) {
        try {
            const validate::Record* record = find_record(recording_, id);
            if (record == nullptr) report_.unmeasured.push_back(name);
            return record;
        } catch (const InputError&) {
            setbacks_.add(name, std::current_exception());
            return nullptr;
        }
    }

    void compare_predicted(const std::vector<Subject>& subjects, const Card& card) {
        std::vector<PlannedLaunch> launches;
        std::map<std::string, const validate::Record*> records;
        for (const Subject& subject : subjects) {
            if (const validate::Record* record = record_for(subject.name, subject.id)) {
                records[subject.name] = record;
                launches.push_back(
                    {subject.name, [&subject](const Card&) { return subject.launch; }});
            }
        }
        const Outcome outcome =
            run_launches(launches, {&card, 1}, request_.simulation, predicting({.advice = false}));
        std::ranges::copy(outcome.report.failures, std::back_inserter(setbacks_.failures));
        setbacks_.status = std::max(setbacks_.status, outcome.status);
        for (const Result& result : outcome.report.results) {
            const validate::Record& record = *records.at(result.variant);
            add(result, result.variant, record, record.launch.file);
        }
    }

    /// A check must not pass because its prediction is missing.
    void leave_unpredicted(const std::string& name, const std::string& why) {
        if (request_.tolerance) {
            setbacks_.add(name, std::make_exception_ptr(InputError(why)));
        } else {
            setbacks_.warn({"launch_failed", fmt::format("{} has no prediction: {}", name, why)});
        }
    }

    void compare_saved(const std::string& file) {
        const Report saved = report::report_from_json(read_text(file), file);
        for (const Failure& failure : saved.failures)
            leave_unpredicted(failure.case_name, failure.error);
        for (const Result& result : saved.results) {
            if (result.error) {
                leave_unpredicted(result.case_name, *result.error);
                continue;
            }
            if (!report_.comparisons.empty() &&
                (result.card.id != report_.card.id || result.launch.warm != report_.warm)) {
                fail("{}: the predictions must all be for one card, and all warm or all cold",
                     file);
            }
            const validate::LaunchId id{"", result.case_name, result.kernel, result.launch.grid,
                                        result.launch.block};
            if (const validate::Record* record = record_for(result.case_name, id)) {
                add(result, result.case_name, *record, std::filesystem::path(file).stem().string());
            }
        }
    }

    void add(const Result& result, const std::string& name, const validate::Record& record,
             std::string group) {
        validate::Comparison comparison = validate::compare(result, record.measurement);
        const auto is_compared = [&](validate::Figure figure) {
            return comparison.figures.contains(figure);
        };
        if (comparison.figures.empty() ||
            (request_.tolerance && std::ranges::none_of(validate::held_figures, is_compared))) {
            report_.unmeasured.push_back(name);
            return;
        }
        const gpu::Measurement& measured = record.measurement;
        if (request_.tolerance && !result.timing &&
            (result.launch.warm ? measured.warm_time : measured.time)) {
            leave_unpredicted(name,
                              "it has no predicted time to hold to --tolerance; see its warnings");
        }
        comparison.case_name = name;
        comparison.group = std::move(group);
        report_.comparisons.push_back(std::move(comparison));
        report_.card = result.card;
        report_.warm = result.launch.warm;
        if (!record.measurement.method.empty()) report_.methods.insert(record.measurement.method);
    }

    /// A check must not pass because its measurements are missing.
    void refuse_unmeasured() {
        if (!request_.tolerance && !report_.comparisons.empty()) return;
        std::vector<std::string> known;
        for (const validate::Record& record : recording_.records) {
            known.push_back(record.launch.case_name.empty() ? record.launch.kernel
                                                            : record.launch.case_name);
        }
        for (const std::string& name : report_.unmeasured) {
            const bool is_listed = std::ranges::count(known, name) > 0;
            const std::string message =
                is_listed ? fmt::format("its measurement has no {}, and no requests or sectors",
                                        request_.simulation.warm ? "warm time" : "time")
                          : "there is no measurement of that name" + did_you_mean(name, known);
            setbacks_.add(name, std::make_exception_ptr(InputError(message)));
        }
    }

    bool exceeds_tolerance(double tolerance) const {
        bool exceeded = false;
        for (const validate::Comparison& comparison : report_.comparisons) {
            for (const validate::Figure figure : beyond_tolerance(comparison, tolerance)) {
                print_error(fmt::format("{}: the error in {} is {}, over --tolerance {}",
                                        comparison.case_name, validate::figure_title(figure),
                                        validate::error_phrase(comparison.figures.at(figure).error),
                                        wording::rounded(100 * tolerance)));
                exceeded = true;
            }
        }
        return exceeded;
    }

    int finish() {
        refuse_unmeasured();
        report_.device = recording_.device;
        report_.failures = setbacks_.failures;
        report_.warnings = setbacks_.warnings;
        if (!report_.comparisons.empty())
            request_.output.write(render_validation(report_, request_.output.style()));
        if (!request_.output.is_read_at_once()) {
            for (const std::string& warning : validate::case_warnings(report_))
                print_warning(warning);
        }
        return conclude_validation(setbacks_,
                                   request_.tolerance && exceeds_tolerance(*request_.tolerance));
    }

    const ValidationRequest& request_;
    validate::Recording recording_;
    validate::ValidationReport report_;
    Setbacks setbacks_;
};

}  // namespace

int validate_costs(const ValidationRequest& request) { return CostValidation(request).run(); }

}  // namespace warpcost::cli
