#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/render/validation.hpp"
#include "sim/report/json.hpp"

namespace warpcost::cli {
namespace {

using ValidationJson = nlohmann::ordered_json;

double to_thousandths(double value) { return std::round(value * 1000) / 1000; }

std::string finished_json(ValidationJson json, const std::vector<Failure>& failures) {
    json["failures"] = ValidationJson::array();
    for (const Failure& failure : failures) {
        json["failures"].push_back({{"case", failure.case_name}, {"error", failure.error}});
    }
    return json.dump(2, ' ', false, ValidationJson::error_handler_t::replace) + '\n';
}

ValidationJson comparison_json(const validate::Comparison& comparison, const CardSummary& card) {
    ValidationJson json{{"case", comparison.case_name},
                        {"kernel", comparison.kernel},
                        {"gpu", card.id},
                        {"limiter", comparison.limiter}};
    for (const auto& [figure, difference] : comparison.figures) {
        json[std::string(name_of(figure))] = {
            {"predicted", to_thousandths(difference.predicted)},
            {"measured", to_thousandths(difference.measured)},
            {"error_pct", to_thousandths(100 * difference.error)}};
    }
    if (comparison.spread) json["time_spread_pct"] = to_thousandths(100 * *comparison.spread);
    json["warnings"] = comparison.warnings;
    return json;
}

ValidationJson device_json(const gpu::Device& device) {
    ValidationJson json = ValidationJson::object();
    if (!device.name.empty()) json["name"] = device.name;
    if (!device.driver.empty()) json["driver"] = device.driver;
    if (device.clock > Hertz(0)) json["sm_clock_mhz"] = device.clock.value / 1e6;
    if (device.memory_clock > Hertz(0)) json["memory_clock_mhz"] = device.memory_clock.value / 1e6;
    return json;
}

}  // namespace

std::string validation_json(const ValidationReport& report) {
    ValidationJson json{{"schema", report_schema},
                        {"gpu", report.card.id},
                        {"device", device_json(report.device)},
                        {"methods", report.methods},
                        {"warm", report.warm},
                        {"results", ValidationJson::array()},
                        {"summary", ValidationJson::object()},
                        {"unmeasured", report.unmeasured}};
    for (const validate::Comparison& comparison : report.comparisons) {
        json["results"].push_back(comparison_json(comparison, report.card));
    }
    for (const auto& [figure, errors] : validate::summarise_errors(report.comparisons)) {
        json["summary"][std::string(name_of(figure))] = {
            {"cases", errors.cases},
            {"mean_error_pct", to_thousandths(100 * errors.mean)},
            {"median_error_pct", to_thousandths(100 * errors.median)},
            {"worst_error_pct", to_thousandths(100 * errors.worst)},
            {"worst_case", errors.worst_case}};
    }
    return finished_json(std::move(json), report.failures);
}

std::string answers_json(const AnswersReport& report) {
    ValidationJson json{{"schema", report_schema},
                        {"device", device_json({.name = report.card})},
                        {"results", ValidationJson::array()}};
    for (const auto& [name, checks] : report.cases) {
        ValidationJson buffers = ValidationJson::array();
        for (const validate::BufferCheck& check : checks) {
            ValidationJson mismatches = ValidationJson::array();
            for (const validate::Mismatch& mismatch : check.first_mismatches) {
                mismatches.push_back({{"index", mismatch.index},
                                      {"interpreted", mismatch.interpreted},
                                      {"measured", mismatch.measured}});
            }
            buffers.push_back({{"buffer", check.buffer},
                               {"elements", check.elements},
                               {"differing", check.differing},
                               {"first_mismatches", mismatches}});
        }
        json["results"].push_back({{"case", name}, {"buffers", buffers}});
    }
    return finished_json(std::move(json), report.failures);
}

}  // namespace warpcost::cli
