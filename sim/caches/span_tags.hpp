#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace warpcost {

/// Gives each span of a SetMap a short tag, from 1 up, so that a set of L2 fits in one of the
/// processor's own cache lines. Tags are used again after 65,535 spans: 100 GB on an H100.
class SpanTags {
public:
    std::uint16_t tag_of(std::uint64_t span) {
        Recent& recent = recent_[span >> (64 - recent_bits)];
        if (recent.span != span || recent.tag == 0) recent = {span, look_up(span)};
        return recent.tag;
    }

private:
    static constexpr unsigned recent_bits = 12;
    static constexpr std::size_t most_tags = 65535;

    struct Recent {
        std::uint64_t span = 0;
        std::uint16_t tag = 0;
    };

    [[gnu::noinline]] std::uint16_t look_up(std::uint64_t span) {
        if (tags_.size() == most_tags && !tags_.contains(span)) {
            tags_.clear();
            recent_ = {};
        }
        return tags_.try_emplace(span, tags_.size() + 1).first->second;
    }

    std::array<Recent, std::size_t{1} << recent_bits> recent_;
    std::unordered_map<std::uint64_t, std::uint16_t> tags_;
};

}  // namespace warpcost
