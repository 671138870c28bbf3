#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "arch/card.hpp"
#include "sim/launch/launch.hpp"

namespace warpcost {

/// Looks at WARPCOST_NVCC, PATH, CUDA_HOME, /usr/local/cuda, and a .toolchain folder above this
/// program, in that order. WARPCOST_NVCC, if set, is the only place.
std::optional<std::filesystem::path> find_nvcc();

/// The same, or a MachineError that says how to get one.
std::filesystem::path require_nvcc();

/// The newest architecture that nvcc has and the card can run; failing that, nvcc's oldest.
ComputeCapability nearest_architecture(ComputeCapability card);

std::string architecture_name(ComputeCapability cc);  ///< "sm_75"

/// What to tell the user if the card is older than anything that nvcc compiles for.
std::optional<std::string> architecture_warning(const Card& card);

/// What ptxas makes of one kernel.
struct AssembledKernel {
    unsigned registers = 0;
    std::optional<Bytes> stack_frame;
    Bytes spilled;  ///< Stored by each thread, if each such instruction runs once.
    std::shared_ptr<const sass::Kernel> machine_code;  ///< Null if it cannot be read.

    void describe(Launch& launch) const;
};

/// Nothing if there is no ptxas, the card is older than it knows, or it refuses the PTX.
std::optional<AssembledKernel> assemble(const std::string& ptx, const std::string& entry,
                                        ComputeCapability card,
                                        const std::vector<std::string>& ptxas_flags = {});

}  // namespace warpcost
