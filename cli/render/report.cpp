#include "cli/render/report.hpp"

#include <array>

#include "cli/output/page.hpp"
#include "cli/render/views/phrases.hpp"
#include "cli/render/views/views.hpp"
#include "report/json.hpp"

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

}  // namespace

std::string render_report(const Report& report, const Output& output, const Shown& shown) {
    const LayoutViews& views = layout_views.at(static_cast<std::size_t>(shown.layout));
    const bool single = report.results.size() == 1 && shown.layout == Shown::Layout::results;
    switch (output.format) {
        case Format::json: return report_to_json(report);
        case Format::csv: return results_csv(report);
        case Format::diagnostics:
            return diagnostics_text(report) + report_caveats_text(report, output);
        case Format::svg: return svg_file(with_caveats_svg(views.svg(report, shown), report));
        case Format::html:
            return html_page(
                single ? result_title(report.results.front()) : std::string(views.title),
                report_caveats_html(report) + views.html(report, shown));
        case Format::text: break;
    }
    return views.text(report, output.ink(), shown) + report_caveats_text(report, output);
}

void print_caveats(const Report& report, const Output& output) {
    for (const Warning& warning : report.warnings) print_warning(warning.text);
    if (output.is_read_at_once()) return;
    for (const std::string& caveat : result_caveats(report.results)) print_warning(caveat);
}

}  // namespace warpcost::cli
