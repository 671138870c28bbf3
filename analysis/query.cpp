// The C++17 interface, on top of a Session.
#include "warpcost/warpcost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "warpcost/report.hpp"
#include "warpcost/session.hpp"

namespace warpcost {
namespace {

std::optional<std::string> if_given(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
}

std::optional<std::string> if_given(const std::vector<std::uint32_t>& extent) {
    return if_given(fmt::to_string(fmt::join(extent, ",")));
}

Input input_of(const Query& query) {
    if (query.file.empty() == query.formula.empty())
        throw InputError("a query needs either a file or a formula");
    return {.kind = query.file.empty() ? Input::Kind::formula : Input::Kind::file,
            .value = query.file + query.formula,
            .cases = query.cases,
            .kernel = if_given(query.kernel),
            .grid = if_given(query.grid),
            .size = if_given(query.size),
            .block = if_given(query.block),
            .shared = if_given(query.shared_bytes == 0 ? "" : std::to_string(query.shared_bytes)),
            .element_type = if_given(query.element_type),
            .l1 = query.l1,
            .arguments = query.arguments,
            .compiler = {query.defines, query.include_folders, query.nvcc_flags}};
}

Report report_of(const Query& query) try {
    if (query.gpu == "all") throw InputError("a query takes one card, and not `all`");
    Options options{
        .gpus = {query.gpu}, .exact = query.exact, .warm = query.warm, .advice = query.advice};
    if (query.max_steps != 0) options.max_steps = query.max_steps;
    if (query.max_memory_bytes != 0) options.max_memory = Bytes(query.max_memory_bytes);
    const Session session({.threads = std::min(query.threads, std::thread::hardware_concurrency()),
                           .vocabulary = command_line_vocabulary()});
    Report report = session.predict({input_of(query)}, options);
    if (report.failures.empty()) return report;
    using enum PredictionError::Cause;
    const Failure& first = report.failures.front();
    throw PredictionError(first.machine_lacks ? machine_lacks : bad_input, first.error);
} catch (const Error& error) {
    throw PredictionError(PredictionError::Cause::bad_input, error.what());
}

SiteCost published(const Site& site) {
    return {.file = site.location.file,
            .line = site.location.line,
            .space = std::string(name_of(site.space)),
            .op = std::string(name_of(site.operation)),
            .buffer = site.buffer,
            .width = site.width,
            .requests = site.requests,
            .transactions = site.cost.transactions,
            .ideal_transactions = site.cost.ideal_transactions,
            .bytes = site.cost.bytes,
            .useful_bytes = site.cost.useful_bytes};
}

Prediction published(const Result& result) {
    Prediction prediction{.case_name = result.case_name,
                          .kernel = result.kernel,
                          .gpu = result.card.id,
                          .exact = result.exact,
                          .counters = result.counters,
                          .assumptions = result.assumptions};
    for (const Warning& warning : result.warnings) {
        prediction.warnings.push_back(warning.text);
        prediction.warning_codes.push_back(warning.code);
    }
    if (result.code) {
        prediction.code = result.code->name;
        prediction.code_reason = result.code->reason;
    }
    prediction.no_time_reason = result.no_time_reason;
    if (result.timing) {
        prediction.time_us = in_microseconds(result.timing->time);
        prediction.bandwidth_gbps = in_gigabytes_per_second(result.timing->bandwidth);
        prediction.limiter = result.timing->limits.front().name;
    }
    for (const Site& site : result.sites) prediction.sites.push_back(published(site));
    for (const Advice& advice : result.advice) {
        prediction.advice.push_back(fmt::format("{}: {}{}", advice.finding, advice.fix,
                                                advice.worthwhile ? "" : "; " + advice.verdict));
    }
    return prediction;
}

}  // namespace

std::vector<Prediction> predict(const Query& query) {
    std::vector<Prediction> predictions;
    for (const Result& result : report_of(query).results) predictions.push_back(published(result));
    return predictions;
}

std::string predict_json(const Query& query) { return report::report_to_json(report_of(query)); }

std::vector<std::string> gpu_names() {
    std::vector<std::string> names;
    for (const CardSummary& card : built_in_gpus()) names.push_back(card.id);
    return names;
}

std::string version() { return WARPCOST_VERSION; }

}  // namespace warpcost
