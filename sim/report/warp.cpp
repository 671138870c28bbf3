#include "sim/report/warp.hpp"

#include <algorithm>

namespace warpcost {

std::vector<ExplainedWarp::Piece> ExplainedWarp::pieces_of(const Transaction& transaction) const {
    constexpr unsigned local_word = 4;
    const bool interleaved = access.space == Space::local;
    const unsigned size = std::min<unsigned>(access.width, interleaved ? local_word : sector_bytes);
    std::vector<Piece> pieces;
    for (const unsigned lane : transaction.lanes) {
        for (unsigned done = 0; done < access.width; done += size) {
            std::uint64_t byte = access.addresses.at(lane).value + done;
            if (interleaved) {
                byte = (byte / local_word * warp_size + lane) * local_word + byte % local_word;
            }
            const ByteAddress sector{byte - byte % sector_bytes};
            if (transaction.sectors.empty() ||
                std::ranges::count(transaction.sectors, sector) > 0) {
                pieces.push_back({lane, {byte}, Bytes(size)});
            }
        }
    }
    return pieces;
}

std::int64_t ExplainedWarp::offset_of(ByteAddress address) const {
    return static_cast<std::int64_t>((address - rule.origin).value);
}

WarpAccess dense_access(Space space, Operation operation) {
    WarpAccess dense{
        .space = space, .operation = operation, .width = sizeof(float), .lanes = LaneMask::all()};
    for (const unsigned lane : dense.lanes) dense.addresses.at(lane) = {lane * sizeof(float)};
    return dense;
}

ExplainedWarp explain_warp(const TracedAccess& traced, const Card& card, std::optional<bool> l1) {
    return {traced.block, traced.warp, traced.access,
            explain_access(traced.access, card, l1, traced.buffer_start)};
}

}  // namespace warpcost
