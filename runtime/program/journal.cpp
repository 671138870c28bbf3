#include "runtime/program/journal.hpp"

#include <fcntl.h>

#include <map>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/text/numbers.hpp"
#include "report/json/json.hpp"
#include "runtime/program/records.hpp"

namespace warpcost::runtime {
namespace {

constexpr std::string_view journal_name = "journal";

/// Takes the number, and the space after it, off the front.
Count take_number(std::string_view& text) {
    const std::size_t space = text.find(' ');
    const Count number = parse_count(text.substr(0, space), journal_name);
    text.remove_prefix(std::min(text.size(), space + 1));
    return number;
}

}  // namespace

JournalWriter::JournalWriter(const std::filesystem::path& folder)
    : file_(
          open((folder / journal_name).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
    if (!file_) fail<MachineError>("cannot write in {}", folder.string());
}

void JournalWriter::append(std::string_view tag, std::string_view text) {
    // One write for each record, so that the records of several processes do not mix.
    const std::string bytes = encode_record(tag, text);
    const bool is_whole = write(file_.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
    if (!is_whole && tag != "stop") fail<MachineError>("the temporary folder is full");
}

void JournalWriter::append_once(std::string_view tag, const std::string& text) {
    if (said_.insert(encode_record(tag, text)).second) append(tag, text);
}

Count JournalWriter::add_result(const Result& result, bool featured) {
    const Count id = (static_cast<Count>(getpid()) << 32) + results_++;
    append(featured ? "featured" : "result",
           fmt::format("{} {}", id, report::report_to_json({.results = {result}})));
    return id;
}

void JournalWriter::add_launch(Count number, Count result_id) {
    append("launch", fmt::format("{} {} ", number, result_id));
}

void JournalWriter::add_failure(Count number, std::string_view kernel, std::string_view error) {
    append("failure", fmt::format("{} in `{}`: {}", number, kernel, error));
}

void JournalWriter::add_warning(const Warning& warning) {
    append_once("warning", warning.code + ' ' + warning.text);
}

void JournalWriter::add_launch_error(std::string_view name) {
    if (unchecked_.emplace(name).second) append("error", name);
}

void JournalWriter::add_checked_error(std::string_view name) {
    const auto found = unchecked_.find(name);
    if (found == unchecked_.end()) return;
    unchecked_.erase(found);
    append("checked", name);
}

void JournalWriter::add_unreported_kernel(const std::string& name) {
    append_once("unreported", name);
}

void JournalWriter::add_saved_launch(Count number) {
    append_once("saved", fmt::format("{} ", number));
}

void JournalWriter::add_stop(const std::exception& cause) {
    const bool machine_lacks = dynamic_cast<const MachineError*>(&cause) != nullptr ||
                               dynamic_cast<const std::bad_alloc*>(&cause) != nullptr;
    append("stop", fmt::format("{:d} {}", machine_lacks, cause.what()));
}

Journal read_journal(const std::filesystem::path& folder) {
    Journal journal;
    if (!exists(folder / journal_name)) return journal;
    std::map<Count, std::size_t> costs_by_id;
    for (const Record& record : decode_records(read_file(folder / journal_name))) {
        std::string_view text = record.text;
        if (record.tag == "warning") {
            const std::size_t space = text.find(' ');
            journal.warnings.push_back(
                {record.text.substr(0, space), record.text.substr(space + 1)});
            continue;
        }
        if (record.tag == "error" || record.tag == "checked") {
            std::erase(journal.unchecked_errors, record.text);
            if (record.tag == "error") journal.unchecked_errors.push_back(record.text);
            continue;
        }
        if (record.tag == "unreported") {
            journal.unreported_kernels.push_back(record.text);
            continue;
        }
        const Count number = take_number(text);
        if (record.tag == "launch") {
            journal.launches.push_back({number, costs_by_id.at(take_number(text))});
        } else if (record.tag == "failure") {
            journal.failures.push_back(
                {.case_name = launch_name(number), .error = std::string(text)});
        } else if (record.tag == "saved") {
            journal.saved_launch = number;
        } else if (record.tag == "stop") {
            journal.stop = {std::string(text), number != 0};
        } else {
            costs_by_id[number] = journal.costs.size();
            journal.costs.push_back(
                {std::move(report::report_from_json(text, journal_name).results.at(0)),
                 record.tag == "featured"});
        }
    }
    return journal;
}

std::string launch_name(Count number) { return fmt::format("launch_{}", number); }

}  // namespace warpcost::runtime
