#include "sim/input/compiler/toolkit.hpp"

#include <cstdlib>
#include <set>

#include "base/error.hpp"
#include "base/system/files.hpp"
#include "base/system/process.hpp"
#include "base/text/text.hpp"
#include "sim/input/compiler/cache.hpp"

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
    command.insert(command.end(), {"-v", "module.ptx", "-o", "module.cubin"});
    const ProcessResult result = run_process({.command = command, .folder = folder.path()});
    return {.texts = {result.output + result.errors},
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

std::map<std::string, ThreadResources> count_registers(
    const std::string& ptx, ComputeCapability card, const std::vector<std::string>& ptxas_flags) {
    const std::optional<fs::path> nvcc = find_nvcc();
    if (!nvcc) return {};
    fs::path ptxas = nvcc->parent_path() / "ptxas";
    if (!is_executable(ptxas)) ptxas = find_program("ptxas").value_or("");
    if (ptxas.empty() || nearest_architecture(card) > card) return {};

    std::vector<std::string> command{ptxas,
                                     "-arch=" + assembler_target(ptx, nearest_architecture(card))};
    command.insert(command.end(), ptxas_flags.begin(), ptxas_flags.end());
    const std::vector<std::string> log = cached({join(command, " "), file_stamp(ptxas), ptx},
                                                [&] { return run_assembler(command, ptx); });
    std::map<std::string, ThreadResources> registers;
    std::optional<Bytes> frame;
    std::string kernel;
    for (const std::string_view line : split(log.at(0), '\n')) {
        if (contains(line, "Compiling entry function '")) kernel = split(line, '\'')[1];
        if (contains(line, "bytes stack frame"))
            frame = Bytes(number_after(line, "    ").value_or(1));
        if (const auto count = number_after(line, ": Used "))
            registers.emplace(kernel, ThreadResources{static_cast<unsigned>(*count), frame});
    }
    return registers;
}

}  // namespace warpcost
