#include "frontend/binary/fatbin.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/error.hpp"

namespace warpcost {
namespace {

struct FatbinHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t header_bytes;
    std::uint64_t body_bytes;
};

struct ImageHeader {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t header_bytes;
    std::uint64_t padded_bytes;
    std::uint32_t compressed_bytes;
    std::uint32_t options_offset;
    std::uint32_t code_version;
    std::uint32_t architecture;  ///< 90 for compute_90.
    std::uint64_t name;
    std::uint64_t flags;
    std::uint64_t reserved;
    std::uint64_t plain_bytes;
};

struct PtxImage {
    ImageHeader header;
    std::string_view payload;
};

constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
constexpr std::uint16_t ptx_image_kind = 1;
constexpr std::uint64_t lz4_flag = 0x2000;
constexpr std::uint64_t zstd_flag = 0x8000;
constexpr std::uint64_t largest_ptx_bytes = 1 << 30;

void expect_intact(bool condition) {
    if (condition) return;
    fail(
        "the program's device code is damaged, or packed in an unknown way; rebuild it with "
        "`-Xfatbin -compress=false`");
}

template <class Header>
Header leading(std::string_view bytes) {
    expect_intact(bytes.size() >= sizeof(Header));
    Header header{};
    std::memcpy(&header, bytes.data(), sizeof header);
    return header;
}

std::vector<PtxImage> ptx_images(std::string_view fatbin) {
    const auto outer = leading<FatbinHeader>(fatbin);
    expect_intact(outer.magic == fatbin_magic && outer.header_bytes <= fatbin.size());
    std::vector<PtxImage> images;
    for (auto rest = fatbin.substr(outer.header_bytes); !rest.empty();) {
        const auto header = leading<ImageHeader>(rest);
        expect_intact(header.header_bytes >= sizeof header && header.header_bytes <= rest.size());
        rest.remove_prefix(header.header_bytes);
        expect_intact(header.padded_bytes <= rest.size());
        if (header.kind == ptx_image_kind) {
            images.push_back({header, rest.substr(0, header.padded_bytes)});
        }
        rest.remove_prefix(header.padded_bytes);
    }
    return images;
}

std::string unpack(const PtxImage& image) {
    const ImageHeader& header = image.header;
    if ((header.flags & (lz4_flag | zstd_flag)) == 0) return std::string(image.payload);

    expect_intact(header.plain_bytes <= largest_ptx_bytes);
    const std::string_view packed = image.payload.substr(0, header.compressed_bytes);
    std::string text(header.plain_bytes, '\0');
    if ((header.flags & zstd_flag) != 0) {
        const auto made = ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size());
        expect_intact(ZSTD_isError(made) == 0);
    } else {
        expect_intact(LZ4_decompress_safe(packed.data(), text.data(),
                                          static_cast<int>(packed.size()),
                                          static_cast<int>(text.size())) >= 0);
    }
    return text;
}

}  // namespace

std::string_view fatbin_at(const void* header) {
    const auto* start = static_cast<const char*>(header);
    const auto outer = leading<FatbinHeader>({start, sizeof(FatbinHeader)});
    expect_intact(outer.magic == fatbin_magic);
    return {start, outer.header_bytes + outer.body_bytes};
}

std::optional<std::string> ptx_in(std::string_view fatbin, ComputeCapability cc) {
    const std::vector<PtxImage> images = ptx_images(fatbin);
    if (images.empty()) return std::nullopt;
    const auto remoteness = [own = std::int64_t{cc.major} * 10 + cc.minor](const PtxImage& image) {
        const std::int64_t ahead = image.header.architecture - own;
        return std::pair(ahead > 0, std::abs(ahead));
    };
    std::string text = unpack(*std::ranges::min_element(images, {}, remoteness));
    text.resize(std::strlen(text.c_str()));
    return text;
}

}  // namespace warpcost
