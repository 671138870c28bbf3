#pragma once

// The files through which `run` and the stand-in talk are lists of tagged texts.

#include <string>
#include <string_view>
#include <vector>

namespace warpcost::runtime {

struct Record {
    std::string tag;  ///< One word.
    std::string text;
};

std::string encode_record(std::string_view tag, std::string_view text);

/// The records up to the first that is not whole, as the last may be after a crash.
std::vector<Record> decode_records(std::string_view bytes);

}  // namespace warpcost::runtime
