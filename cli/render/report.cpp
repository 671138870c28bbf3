#include "cli/render/report.hpp"

#include <fmt/core.h>

#include <array>

#include "cli/output/page.hpp"
#include "cli/render/views/phrases.hpp"
#include "cli/render/views/views.hpp"
#include "sim/report/json.hpp"

namespace warpcost::cli {
namespace {

struct LayoutViews {
    std::string_view title;
    std::string (*text)(const Report&, const Ink&, const Shown&);
    std::string (*html)(const Report&, const Shown&);
    std::string (*svg)(const Report&, const Shown&);
};

/// In the order of Shown::Layout.
constexpr std::array<LayoutViews, 4> layout_views{{
    {"Memory cost", results_text, results_html, warps_svg},
    {"One warp, explained", warps_text, warps_html, warps_svg},
    {"Side by side", comparison_text, comparison_html, comparison_svg},
    {"Sweep", sweep_text, sweep_html, sweep_svg},
}};

std::string failures_html(const Report& report) {
    std::string html;
    for (const Failure& failure : report.failures) {
        html += element("p",
                        fmt::format("No result for {} on {}: {}", failure.case_name, failure.gpu,
                                    failure.error),
                        "finding");
    }
    return html;
}

}  // namespace

std::string render_report(const Report& report, const Output& output, const Shown& shown) {
    const LayoutViews& views = layout_views.at(static_cast<std::size_t>(shown.layout));
    const bool single = report.results.size() == 1 && shown.layout == Shown::Layout::results;
    switch (output.format) {
        case Format::json: return report_to_json(report);
        case Format::csv: return results_csv(report);
        case Format::diagnostics: return diagnostics_text(report);
        case Format::svg: return svg_file(views.svg(report, shown));
        case Format::html:
            return html_page(
                single ? result_title(report.results.front()) : std::string(views.title),
                failures_html(report) + views.html(report, shown));
        case Format::text: break;
    }
    return views.text(report, output.ink(), shown);
}

}  // namespace warpcost::cli
