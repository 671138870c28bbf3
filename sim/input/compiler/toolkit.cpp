#include "sim/input/compiler/toolkit.hpp"

#include <cstdlib>
#include <set>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"
#include "sim/input/compiler/cache.hpp"
#include "sim/sass/kernel.hpp"

namespace warpcost {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> places_for_nvcc() {
    if (const auto named = environment_variable("WARPCOST_NVCC")) {
        return {contains(*named, "/") ? fs::path(*named) : find_program(*named).value_or("")};
    }
    std::vector<fs::path> places{find_program("nvcc").value_or("")};
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
        if (const auto home = environment_variable(variable))
            places.push_back(fs::path(*home) / "bin/nvcc");
    }
    places.emplace_back("/usr/local/cuda/bin/nvcc");
    for (fs::path folder = own_executable(); folder.has_relative_path();) {
        folder = folder.parent_path();
        places.push_back(folder / ".toolchain/nvidia/cu13/bin/nvcc");
    }
    return places;
}

/// The number that follows `marker` in `text`.
std::optional<int> number_after(std::string_view text, std::string_view marker) {
    const std::size_t at = text.find(marker);
    if (at == std::string_view::npos) return std::nullopt;
    const std::string digits(text.substr(at + marker.size(), 6));
    return static_cast<int>(std::strtol(digits.c_str(), nullptr, 10));
}

std::set<ComputeCapability> nvcc_architectures() {
    const std::string nvcc = require_nvcc();
    const std::vector<std::string> listing = cached({"architectures", nvcc, file_stamp(nvcc)}, [&] {
        const ProcessResult result = run_process({.command = {nvcc, "--list-gpu-arch"}});
        return ToolOutput{.texts = {result.output}, .is_repeatable = result.status == 0};
    });
    std::set<ComputeCapability> known;
    for (const std::string_view line : split(listing.at(0), '\n')) {
        if (const auto number = number_after(line, "compute_"))
            known.insert({*number / 10, *number % 10});
    }
    if (known.empty()) {
        fail<MachineError>(
            "{} does not answer --list-gpu-arch; set WARPCOST_NVCC to an nvcc of CUDA 11.1 or "
            "later",
            nvcc);
    }
    return known;
}

/// PTX for `sm_90a` and its like, or for a newer card, assembles only for its own target.
std::string assembler_target(const std::string& ptx, ComputeCapability cc) {
    const std::size_t at = ptx.find(".target sm_");
    if (at == std::string::npos) return architecture_name(cc);
    std::string own;
    for (std::size_t k = ptx.find("sm_", at); is_name_character(ptx[k]); ++k) own += ptx[k];
    const bool is_newer = number_after(own, "sm_") > cc.major * 10 + cc.minor;
    return is_newer || !is_digit(own.back()) ? own : architecture_name(cc);
}

ToolOutput run_assembler(std::vector<std::string> command, const std::string& ptx) {
    const TemporaryFolder folder;
    write_file(folder.path() / "module.ptx", ptx);
    command.insert(command.end(), {"-v", "-lineinfo", "module.ptx", "-o", "module.cubin"});
    const ProcessResult result = run_process({.command = command, .folder = folder.path()});
    return {.texts = {result.output + result.errors,
                      result.status == 0 ? read_file(folder.path() / "module.cubin") : ""},
            .is_repeatable = result.status == 0 || contains(result.errors, "module.ptx, line")};
}

}  // namespace

std::optional<fs::path> find_nvcc() {
    for (const fs::path& place : places_for_nvcc()) {
        // nvcc looks for its parts beside the name that it was called by.
        if (is_executable(place))
            return canonical(place).filename() == "nvcc" ? canonical(place) : absolute(place);
    }
    return std::nullopt;
}

fs::path require_nvcc() {
    if (const auto nvcc = find_nvcc()) return *nvcc;
    if (const auto named = environment_variable("WARPCOST_NVCC")) {
        fail<MachineError>(
            "WARPCOST_NVCC is {}, which is not a program; set it to the path of nvcc", *named);
    }
    fail<MachineError>(
        "CUDA source needs NVIDIA's compiler, and nvcc is not on PATH, under CUDA_HOME or in "
        "/usr/local/cuda. Set WARPCOST_NVCC to its path, or let scripts/run.sh install it. PTX "
        "files and formulas (-e) need no compiler");
}

ComputeCapability nearest_architecture(ComputeCapability card) {
    const std::set<ComputeCapability> known = nvcc_architectures();
    const auto newer = known.upper_bound(card);
    return newer == known.begin() ? *newer : *std::prev(newer);
}

std::string architecture_name(ComputeCapability cc) {
    return fmt::format("sm_{}{}", cc.major, cc.minor);
}

std::optional<std::string> architecture_warning(const Card& card) {
    const ComputeCapability oldest = nearest_architecture(card.cc);
    if (oldest <= card.cc) return std::nullopt;
    return fmt::format(
        "this nvcc targets nothing below cc {}.{}, so an older card's rules are applied to PTX "
        "compiled for {}; the compiler of the card's own day may have made other accesses",
        oldest.major, oldest.minor, architecture_name(oldest));
}

void AssembledKernel::describe(Launch& launch) const {
    launch.registers = registers;
    launch.stack_frame = stack_frame;
    launch.machine_code = machine_code;
    if (spilled == Bytes{}) return;
    launch.warnings.push_back(
        {"spills",
         fmt::format("with {} registers, the assembler spills {} B of each thread to local memory: "
                     "that traffic is not "
                     "counted, and the kernel may be several times slower; allow it more registers",
                     registers, spilled.value)});
}

std::optional<AssembledKernel> assemble(const std::string& ptx, const std::string& entry,
                                        ComputeCapability card,
                                        const std::vector<std::string>& ptxas_flags) {
    const std::optional<fs::path> nvcc = find_nvcc();
    if (!nvcc) return std::nullopt;
    fs::path ptxas = nvcc->parent_path() / "ptxas";
    if (!is_executable(ptxas)) ptxas = find_program("ptxas").value_or("");
    if (ptxas.empty() || nearest_architecture(card) > card) return std::nullopt;

    const std::string target = assembler_target(ptx, nearest_architecture(card));
    std::vector<std::string> command{ptxas, "-arch=" + target, "--entry=" + entry};
    command.insert(command.end(), ptxas_flags.begin(), ptxas_flags.end());
    const std::vector<std::string> output =
        cached({"cubin", join(command, " "), file_stamp(ptxas), ptx},
               [&] { return run_assembler(command, ptx); });
    const std::string_view log = output.at(0);
    const std::size_t start = log.find("Compiling entry function '" + entry + "'");
    if (start == std::string_view::npos) return std::nullopt;

    AssembledKernel kernel;
    for (const std::string_view line : split(log.substr(start), '\n')) {
        if (contains(line, "bytes stack frame")) {
            kernel.stack_frame = Bytes(number_after(line, "    ").value_or(1));
            kernel.spilled = Bytes(number_after(line, "stack frame, ").value_or(0));
        }
        const std::optional<int> registers = number_after(line, ": Used ");
        if (!registers) continue;
        kernel.registers = *registers;
        const int major = number_after(target, "sm_").value_or(0) / 10;
        if (auto code = major >= 7 ? sass::read_kernel(output.at(1), entry, major) : std::nullopt)
            kernel.machine_code = std::make_shared<const sass::Kernel>(std::move(*code));
        return kernel;
    }
    return std::nullopt;
}

}  // namespace warpcost
