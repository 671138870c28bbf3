#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/device.hpp"
#include "gpu/measurement.hpp"
#include "warpcost/units.hpp"

namespace warpcost::validate {

/// What says which launch a measurement is of. A file may leave out any of it but one name.
struct LaunchId {
    std::string file;  ///< The input's name, without its folder.
    std::string case_name;
    std::string kernel;
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
};

struct Record {
    LaunchId launch;
    gpu::Measurement measurement;
    std::string origin;  ///< "file:line", for messages.
};

/// Measurements from one GPU. What is not known of it is empty or zero.
struct Recording {
    gpu::Device device;
    std::vector<Record> records;
};

/// Reads our own CSV, a spreadsheet's copy of it, or what `ncu --csv` prints.
Recording parse_recording(std::string_view text, const std::string& file);
Recording load_recording(const std::filesystem::path& path);

/// Several files as one. Throws an InputError if they name different cards.
Recording load_recordings(const std::vector<std::string>& paths);

std::string to_csv(const Recording& recording);

/// The record of that launch: by case, or by kernel in a file that has no cases, where the first
/// launch of that shape counts. Throws an InputError if it was measured with another shape.
const Record* find_record(const Recording& recording, const LaunchId& launch);

}  // namespace warpcost::validate
