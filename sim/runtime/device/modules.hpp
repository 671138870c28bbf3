#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/runtime/device/memory.hpp"
#include "sim/runtime/device/parameters.hpp"
#include "sim/runtime/program/settings.hpp"

namespace warpcost::runtime {

/// The device code of one source, or of several that were linked with -rdc.
struct DeviceCode {
    std::vector<const void*> fatbins;
    std::map<std::string, void**> managed;  ///< Where the host keeps each __managed__ address.

    // These are set when the code is first used.
    std::vector<std::string> unit_texts;  ///< The PTX of each source, if there are several.
    std::shared_ptr<const ptx::Module> module;
    std::map<int, SourceFile> sources;
    std::optional<std::map<ByteAddress, std::string>> symbols;  ///< Of its variables.
};

struct Kernel {
    const void* stub = nullptr;  ///< The pointer by which the host knows it.
    DeviceCode* code = nullptr;
    Launch launch;  ///< All that its launches have in common; the rest is from the latest.
    std::vector<Parameter> parameters;

    Bytes static_shared;
    Bytes local_bytes;
    Bytes constant_bytes;
    int architecture = 0;  ///< 90 for compute_90.
    std::optional<Count> thread_bound;

    std::optional<Bytes> dynamic_shared_allowed;  ///< As the program has set it.
    int preferred_carve_out = -1;
};

/// A program's kernels and variables. Code is read, and its variables made, on first use.
class Modules {
public:
    Modules(const RunSettings& settings, Memory& memory) : settings_(settings), memory_(memory) {}

    DeviceCode& add_code(std::vector<const void*> fatbins);
    void add_kernel(DeviceCode& code, const void* stub, std::string entry);
    void add_variable(DeviceCode& code, const void* shadow, std::string symbol);

    void load(DeviceCode& code);
    /// After all memory has been freed: variables start again from their initial values.
    void reset();

    Kernel* find_kernel(const void* stub);
    /// By the address of its shadow on the host, or by its own if it is managed.
    Allocation* find_variable(const void* shadow);

private:
    struct Registered {
        DeviceCode* code = nullptr;
        std::string symbol;
    };

    void make_variables(DeviceCode& code);
    Kernel make_kernel(const void* stub, const Registered& registered) const;

    const RunSettings& settings_;
    Memory& memory_;
    std::deque<DeviceCode> codes_;
    std::map<const void*, Registered> stubs_;
    std::map<const void*, Registered> shadows_;
    std::map<const void*, Kernel> kernels_;
};

}  // namespace warpcost::runtime
