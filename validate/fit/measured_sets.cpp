#include "validate/fit/measured_sets.hpp"

#include <algorithm>
#include <map>

#include "base/system/files.hpp"
#include "base/system/parallel.hpp"
#include "gpu/probes.hpp"
#include "sim/engine/simulate.hpp"
#include "sim/input/input.hpp"
#include "validate/recording.hpp"

namespace warpcost::validate {

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
    if (!std::filesystem::is_directory(folder)) return {};
    std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
    std::ranges::sort(files);
    return files;
}

std::vector<TimedDemand> simulate_measured_set(const std::filesystem::path& measurements,
                                               const std::filesystem::path& cases, const Card& card,
                                               unsigned threads) {
    const std::string set = measurements.stem().string();
    const Recording recording = load_recording(measurements);
    const TemporaryFolder scratch;
    const std::filesystem::path folder =
        set == "probes" ? gpu::write_probes(recording.device, scratch.path()).parent_path()
                        : cases / set.substr(0, set.find('_'));
    std::map<std::string, std::map<std::string, PlannedLaunch>> planned;
    for (const Record& record : recording.records) {
        const auto [file, is_new] = planned.try_emplace(record.launch.file);
        if (!is_new) continue;
        for (const PlannedLaunch& launch :
             plan_launches({.value = (folder / file->first).string()}))
            file->second[launch.name] = launch;
    }

    std::vector<std::vector<TimedDemand>> by_record(recording.records.size());
    parallel_for(by_record.size(), threads, [&](std::size_t index) {
        const Record& record = recording.records[index];
        const auto& in_file = planned.at(record.launch.file);
        const auto found = in_file.find(record.launch.case_name);
        if (found == in_file.end())
            fail("{}: {} has no case `{}`", record.origin, record.launch.file,
                 record.launch.case_name);
        const Launch launch = found->second.prepare(card);
        const std::string kernel = launch.kernel_name.substr(0, launch.kernel_name.find('<'));
        // The cold launch leaves L2 as the warm one finds it.
        LastingCaches caches;
        for (const bool warm : {false, true}) {
            const std::optional<Seconds> time =
                warm ? record.measurement.warm_time : record.measurement.time;
            if (warm && !time) break;
            Demand demand = simulate(launch, card, {.caches = &caches}).demand;
            demand.warm = warm ? 1 : 0;
            if (time)
                by_record[index].push_back({set, record.launch.case_name, kernel, demand, *time});
        }
    });
    std::vector<TimedDemand> samples;
    for (const auto& some : by_record) samples.insert(samples.end(), some.begin(), some.end());
    return samples;
}

}  // namespace warpcost::validate
