#include "runtime/program/settings.hpp"

#include "arch/catalogue.hpp"
#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/numbers.hpp"
#include "runtime/program/records.hpp"

namespace warpcost::runtime {
namespace {

/// Of the settings and of the journal, which an installation's two halves must agree on.
constexpr std::string_view run_format = "2";

/// Shows each number or switch to `visit` with its name, for writing and for reading alike.
template <class Settings, class Visit>
void visit_numbers(Settings& settings, Visit visit) {
    visit("exact", settings.simulation.exact);
    visit("counts_every_request", settings.simulation.counts_every_request);
    visit("warm", settings.simulation.warm);
    visit("threads", settings.simulation.threads);
    visit("max_steps", settings.simulation.limits.block_steps);
    visit("max_memory", settings.simulation.limits.memory.value);
    visit("advice", settings.extras.advice);
    visit("warps", settings.extras.warps);
    visit("cold", settings.cold);
    visit("padding", settings.padding.value);
}

}  // namespace

void write_settings(const RunSettings& settings, const std::filesystem::path& folder) {
    std::string text = encode_record("format", run_format);
    text += encode_record("case_file", settings.case_file.string());
    const auto add_number = [&](std::string_view tag, Count number) {
        text += encode_record(tag, std::to_string(number));
    };
    visit_numbers(settings, add_number);
    if (settings.l1) add_number("l1", *settings.l1 ? 1 : 0);
    if (settings.saved_launch) add_number("saved_launch", *settings.saved_launch);
    for (const std::string& kernel : settings.kernels) text += encode_record("kernel", kernel);
    for (const std::string& flag : settings.ptxas_flags) text += encode_record("ptxas_flag", flag);
    text += encode_record("card_id", settings.card.id);
    text += encode_record("stand_in_note", settings.card.stand_in_note);
    if (settings.card.stands_in_for_another_card) text += encode_record("stands_in", "");
    write_file(folder / "settings", text);
    write_file(folder / "card.yaml", to_yaml(settings.card));
}

RunSettings read_settings(const std::filesystem::path& folder) {
    const std::string text = read_file(folder / "settings");
    if (!text.starts_with(encode_record("format", run_format))) {
        fail<MachineError>(
            "warpcost and its lib/warpcost are of different versions; install it again");
    }
    RunSettings settings{.card = find_card((folder / "card.yaml").string())};
    for (const Record& record : decode_records(text)) {
        const auto number = [&] { return parse_count(record.text, record.tag); };
        visit_numbers(settings, [&]<class Number>(std::string_view tag, Number& value) {
            if (record.tag == tag) value = static_cast<Number>(number());
        });
        if (record.tag == "l1") settings.l1 = number() != 0;
        if (record.tag == "saved_launch") settings.saved_launch = number();
        if (record.tag == "case_file") settings.case_file = record.text;
        if (record.tag == "kernel") settings.kernels.push_back(record.text);
        if (record.tag == "ptxas_flag") settings.ptxas_flags.push_back(record.text);
        if (record.tag == "card_id") settings.card.id = record.text;
        if (record.tag == "stand_in_note") settings.card.stand_in_note = record.text;
        if (record.tag == "stands_in") settings.card.stands_in_for_another_card = true;
    }
    return settings;
}

std::filesystem::path run_folder() {
    const auto folder = environment_variable(run_folder_variable);
    if (!folder)
        fail("this is warpcost's stand-in for CUDA; start the program with `warpcost run`");
    return *folder;
}

}  // namespace warpcost::runtime
