#pragma once

#include "base/system/files.hpp"
#include "base/text/yaml.hpp"

namespace warpcost::yaml {

inline Node load(const std::filesystem::path& path) {
    return parse(read_text(path), path.string());
}

}  // namespace warpcost::yaml
