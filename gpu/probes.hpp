#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "gpu/device.hpp"

namespace warpcost::gpu {

/// The text of probes.yaml with its tagged numbers scaled for this GPU.
std::string scale_probes(std::string_view cases, const Device& device);

/// Writes the probes for this GPU into the folder, and returns their case file. Their source is
/// PTX if this program was built with nvcc, and otherwise CUDA, which needs nvcc now.
std::filesystem::path write_probes(const Device& device, const std::filesystem::path& folder);

}  // namespace warpcost::gpu
