#include "runtime/device/memory/digest.hpp"

#include <xxhash.h>

namespace warpcost::runtime {

Digest digest_of(std::span<const std::byte> bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

}  // namespace warpcost::runtime
