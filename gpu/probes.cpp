#include "gpu/probes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/system/files.hpp"
#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "embedded/probe_files.hpp"

namespace warpcost::gpu {
namespace {

// The card that probes.yaml is written for.
constexpr double probed_sms = 132;
constexpr Bytes probed_l2{Count{50} << 20};

/// Replaces each "TAG NUMBER" by the scaled number.
std::string scale_tagged(std::string_view text, std::string_view tag,
                         const std::function<double(double)>& scale) {
    std::string scaled;
    for (std::size_t at = 0; (at = text.find(tag)) != std::string_view::npos;) {
        scaled += text.substr(0, at);
        text.remove_prefix(at + tag.size());
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
        scaled += std::to_string(std::lround(scale(parse_real(digits, tag))));
        text.remove_prefix(digits.size());
    }
    return scaled.append(text);
}

}  // namespace

std::string scale_probes(std::string_view cases, const Device& device) {
    // The bounds keep the probes inside their buffers.
    const double doublings = std::clamp(std::round(std::log2(device.l2 / probed_l2)), -6.0, 2.0);
    const std::string text = scale_tagged(
        cases, "!sms ", [&](double blocks) { return blocks * device.sms / probed_sms; });
    return scale_tagged(text, "!l2_bits ", [&](double bits) { return bits + doublings; });
}

std::filesystem::path write_probes(const Device& device, const std::filesystem::path& folder) {
    std::filesystem::path case_file = folder / "probes.yaml";
    std::string source;
    std::string cases;
    for (const EmbeddedFile& file : probe_files()) {
        if (file.name.ends_with(".yaml")) {
            cases = scale_probes(file.text, device);
        } else {
            source = std::filesystem::path(file.name).filename().string();
            write_file(folder / source, file.text);
        }
    }
    write_file(case_file, replace_all(cases, "source: probes.cu", "source: " + source));
    return case_file;
}

}  // namespace warpcost::gpu
