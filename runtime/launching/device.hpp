#pragma once

#include "runtime/device/memory.hpp"
#include "runtime/device/modules.hpp"
#include "runtime/launching/launcher.hpp"
#include "runtime/program/journal.hpp"
#include "runtime/program/settings.hpp"

namespace warpcost::runtime {

/// The GPU that a running program sees.
struct Device {
    Device(const std::filesystem::path& folder, Registry& registry)
        : settings(read_settings(folder)), journal(folder), modules(registry, settings, memory) {}

    void reset() {
        textures.clear();
        memory.release_all();
        modules.reset();
    }

    RunSettings settings;
    JournalWriter journal;
    Memory memory{settings.card.dram.capacity};
    Modules modules;
    ProgramCaches caches;
    std::vector<Texture> textures;
    Bytes heap_size{8 << 20};  ///< For malloc in kernels.
    Launcher launcher{*this};
};

}  // namespace warpcost::runtime
