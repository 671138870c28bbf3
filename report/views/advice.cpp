// What to change: as text, as a page, and as lines for an editor.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text/text.hpp"
#include "base/text/wording.hpp"
#include "report/html/page.hpp"
#include "report/views/phrases.hpp"
#include "report/views/views.hpp"

namespace warpcost::report {
namespace {

std::string fix_with_gain(const Advice& advice) {
    if (!advice.worthwhile) return fmt::format("{}; {}", advice.fix, advice.verdict);
    if (!advice.time_after || !advice.speedup) return advice.fix;
    return fmt::format("{}: {}, {} faster", advice.fix, wording::duration(*advice.time_after),
                       wording::times(*advice.speedup));
}

const Site* site_of_advice(const Result& result, const Advice& advice) {
    const bool known = !advice.sites.empty() && advice.sites.front() < result.sites.size();
    return known ? &result.sites[advice.sites.front()] : nullptr;
}

/// A command that can be pasted, however many lines it takes.
std::string wrapped_command(std::string_view lead, std::span<const std::string> words) {
    std::string text(lead);
    std::size_t column = columns_of(lead);
    for (const std::string& word : words) {
        if (column + columns_of(word) + 3 > page_columns) {
            text += " \\\n" + std::string(columns_of(lead) + 1, ' ');
            column = columns_of(lead) + 1;
        }
        text += ' ' + printable(word);
        column += 1 + columns_of(word);
    }
    return text + '\n';
}

std::string one_advice_text(const Advice& advice, const Ink& ink) {
    std::string text =
        wrapped(advice.worthwhile ? ink(Tone::bad, "advice: ") : "minor: ", advice.finding);
    if (advice.location.line > 0) text += wrapped("  --> ", place_of(advice.location));
    if (advice.worthwhile && !advice.why.empty()) text += wrapped("  why: ", advice.why);
    return text + wrapped(ink(advice.worthwhile ? Tone::good : Tone::plain, "  fix: "),
                          fix_with_gain(advice));
}

/// Sets what stands in `backticks` as code.
std::string prose_html(std::string_view text) {
    std::string html;
    bool is_code = false;
    for (const std::string_view piece : split(text, '`')) {
        html += std::exchange(is_code, !is_code) ? element("code", piece) : escaped(piece);
    }
    return html;
}

/// A warning that has a place starts with it, as `file:line: `.
std::string warning_diagnostic(std::string warning) {
    const std::size_t end = warning.find(": ");
    const std::string_view place = std::string_view(warning).substr(0, end);
    const std::size_t colon = place.find_last_not_of("0123456789");
    const bool has_line = end != std::string::npos && colon != std::string_view::npos &&
                          place[colon] == ':' && colon + 1 < end;
    return has_line ? warning.insert(end, ": warning") : "warpcost: warning: " + warning;
}

std::vector<std::string> diagnostics_of(const Result& result) {
    std::vector<std::string> lines;
    std::set<std::size_t> advised;
    for (const Advice& advice : result.advice) {
        advised.insert(advice.sites.begin(), advice.sites.end());
        lines.push_back(
            fmt::format("{}: {}: {}; {} [{}]",
                        advice.location.line > 0 ? place_of(advice.location) : "warpcost",
                        advice.worthwhile ? "warning" : "note", advice.finding,
                        fix_with_gain(advice), name_of(advice.pattern)));
    }
    for (std::size_t index = 0; index < result.sites.size(); ++index) {
        const Site& site = result.sites[index];
        if (!is_wasteful(site) || advised.contains(index)) continue;
        lines.push_back(fmt::format("{}: warning: {} [excess]", place_of(site.location),
                                    excess_sentence(result, site)));
    }
    if (!result.assumptions.empty()) {
        lines.push_back("warpcost: note: assumed " + join(result.assumptions, " "));
    }
    for (const std::string& warning : texts_of(result.warnings))
        lines.push_back(warning_diagnostic(warning));
    if (result.error) lines.push_back("warpcost: warning: " + *result.error);
    return lines;
}

}  // namespace

std::string advice_text(const Result& result, const Ink& ink, const Shown& shown) {
    std::vector<std::string> parts;
    parts.reserve(result.advice.size());
    for (const Advice& advice : result.advice) parts.push_back(one_advice_text(advice, ink));

    const Site* site =
        parts.empty() ? result.costliest_site() : site_of_advice(result, result.advice.front());
    if (site != nullptr && is_wasteful(*site) && shown.explain_command) {
        if (parts.empty()) parts.emplace_back();
        parts.front() += wrapped_command("  see:", shown.explain_command(result, *site));
    }
    return paragraphs(parts);
}

std::string advice_html(const Result& result) {
    std::string html;
    for (const Advice& advice : result.advice) {
        const std::string line =
            advice.location.line > 0 ? fmt::format("Line {}: ", line_label(advice.location)) : "";
        html += container("div",
                          container("p", prose_html(line + advice.finding), "strong") +
                              container("p", prose_html("Why: " + advice.why)) +
                              container("p", prose_html("Fix: " + fix_with_gain(advice))),
                          advice.worthwhile ? "finding" : "verdict");
    }
    return html;
}

std::string diagnostics_text(const Report& report) {
    std::set<std::string> met;
    std::string text;
    for (const Result& result : report.results) {
        for (const std::string& line : diagnostics_of(result)) {
            if (met.insert(line).second) text += printable(replace_all(line, "\n", " ")) + '\n';
        }
    }
    return text;
}

}  // namespace warpcost::report
