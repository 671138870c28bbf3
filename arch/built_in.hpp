#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text/yaml.hpp"

namespace warpcost {

/// One of the files of arch/cards or arch/generations, which are built into the program.
struct BuiltInFile {
    std::string_view id;  ///< Its name without folder or extension: "t4", "cc7.5".
    std::string_view path;
    std::string_view text;

    bool is_card() const { return path.starts_with("cards/"); }
    yaml::Node parse() const;

    /// The value of a top-level key, found without parsing: parsing every file in search of one
    /// name would take longer than a whole prediction. Empty if the file has no such key.
    std::string_view peek(std::string_view key) const;
};

const std::vector<BuiltInFile>& built_in_files();
const BuiltInFile* find_built_in(std::string_view id);

}  // namespace warpcost
