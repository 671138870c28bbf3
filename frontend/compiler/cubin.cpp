// A cubin is an ELF file. Its .nv.info sections hold attributes, numbered as nvdisasm names them.

#include "frontend/compiler/cubin.hpp"

#include <gelf.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <span>

#include "base/error.hpp"

namespace warpcost {
namespace {

class CubinFile {
public:
    struct Symbol {
        std::string name;
        GElf_Sym entry;
    };

    explicit CubinFile(std::string_view bytes) : bytes_(bytes) {
        elf_version(EV_CURRENT);
        elf_.reset(elf_memory(bytes_.data(), bytes_.size()));
        std::size_t names = 0;
        if (gelf_getehdr(elf_.get(), &header_) == nullptr || header_.e_machine != EM_CUDA ||
            elf_getshdrstrndx(elf_.get(), &names) != 0)
            fail("it is not a cubin");
        for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;)
            sections_[string_at(names, header_of(section).sh_name)] = section;
        Elf_Data* const table = elf_getdata(find(".symtab"), nullptr);
        for (GElf_Sym entry;
             gelf_getsym(table, static_cast<int>(symbols.size()), &entry) != nullptr;)
            symbols.push_back(
                {string_at(header_of(find(".symtab")).sh_link, entry.st_name), entry});
    }

    std::vector<Symbol> symbols;

    /// CUDA 13 moved it up by a byte, with version 8 of the format.
    unsigned architecture() const {
        return header_.e_flags >> (header_.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xFF;
    }

    /// A section that the file lacks is empty.
    Bytes size_of(const std::string& name) const { return Bytes(header_of(find(name)).sh_size); }
    std::size_t index_of(const std::string& name) const { return elf_ndxscn(find(name)); }

    std::span<const std::byte> contents(const std::string& name) const {
        const Elf_Data* const data = elf_rawdata(find(name), nullptr);
        if (data == nullptr || data->d_buf == nullptr) return {};
        return {static_cast<const std::byte*>(data->d_buf), data->d_size};
    }

    std::vector<GElf_Rela> relocations_of(const std::string& name) const {
        std::vector<GElf_Rela> found;
        GElf_Rela with_addend;
        for (int k = 0;
             gelf_getrela(elf_getdata(find(".rela" + name), nullptr), k, &with_addend) != nullptr;
             ++k)
            found.push_back(with_addend);
        GElf_Rel plain;
        for (int k = 0;
             gelf_getrel(elf_getdata(find(".rel" + name), nullptr), k, &plain) != nullptr; ++k)
            found.push_back({plain.r_offset, plain.r_info, 0});
        return found;
    }

private:
    Elf_Scn* find(const std::string& name) const {
        const auto found = sections_.find(name);
        return found == sections_.end() ? nullptr : found->second;
    }

    static GElf_Shdr header_of(Elf_Scn* section) {
        GElf_Shdr header{};
        gelf_getshdr(section, &header);
        return header;
    }

    std::string string_at(std::size_t table, std::size_t offset) const {
        const char* const text = elf_strptr(elf_.get(), table, offset);
        return text == nullptr ? "" : text;
    }

    std::string bytes_;
    std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
    GElf_Ehdr header_{};
    std::map<std::string, Elf_Scn*> sections_;
};

enum class Attribute : std::uint8_t {
    parameter_bank = 0x0A,
    least_stack = 0x12,
    register_count = 0x2F
};

/// The values of one attribute, each as 32-bit words.
std::vector<std::vector<std::uint32_t>> values_of(Attribute wanted,
                                                  std::span<const std::byte> info) {
    struct Header {
        std::uint8_t format;
        Attribute attribute;
        std::uint16_t size;
    };
    constexpr std::uint8_t has_payload = 4;
    std::vector<std::vector<std::uint32_t>> found;
    for (Header header{}; info.size() >= sizeof header;) {
        std::memcpy(&header, info.data(), sizeof header);
        info = info.subspan(sizeof header);
        if (header.format != has_payload) continue;
        if (header.size > info.size()) fail("its attributes are cut short");
        if (header.attribute == wanted && header.size >= 8) {
            std::vector<std::uint32_t>& words = found.emplace_back(header.size / 4);
            std::memcpy(words.data(), info.data(), 4 * words.size());
        }
        info = info.subspan(header.size);
    }
    return found;
}

void read_banks(const CubinFile& file, const std::string& entry, sass::Resources& resources) {
    for (const std::string& name : {std::string(".nv.constant2"), ".nv.constant2." + entry}) {
        if (const auto bytes = file.contents(name); !bytes.empty())
            resources.literals.assign(bytes.begin(), bytes.end());
    }
    const std::size_t variables = file.index_of(".nv.constant3");
    for (const auto& [name, symbol] : file.symbols) {
        if (variables != SHN_UNDEF && symbol.st_shndx == variables && symbol.st_size > 0)
            resources.constants.push_back({name, Bytes(symbol.st_value), Bytes(symbol.st_size)});
    }
    std::ranges::sort(resources.constants, {}, &sass::BankEntry::offset);
    for (const GElf_Rela& place : file.relocations_of(".nv.constant4")) {
        if (GELF_R_SYM(place.r_info) >= file.symbols.size()) fail("a relocation names no symbol");
        resources.addresses.push_back({file.symbols[GELF_R_SYM(place.r_info)].name,
                                       Bytes(place.r_offset), Bytes(8), place.r_addend});
    }
}

}  // namespace

CubinKernel read_cubin_kernel(std::string_view cubin, const std::string& entry) {
    const CubinFile file(cubin);
    const auto symbol = std::ranges::find(file.symbols, entry, &CubinFile::Symbol::name);
    if (symbol == file.symbols.end()) fail("the cubin has no kernel {}", entry);
    CubinKernel kernel{static_cast<unsigned>(symbol - file.symbols.begin()),
                       {.architecture = file.architecture(),
                        .shared = file.size_of(".nv.shared." + entry),
                        .parameters_start = file.size_of(".nv.constant0." + entry)}};
    const auto own_value = [&](Attribute attribute) {
        for (const auto& words : values_of(attribute, file.contents(".nv.info"))) {
            if (words[0] == kernel.symbol) return words[1];
        }
        return 0U;
    };
    kernel.resources.registers = own_value(Attribute::register_count);
    // All ones stand for a depth that recursion leaves open.
    if (const unsigned stack = own_value(Attribute::least_stack); stack != ~0U)
        kernel.resources.stack = Bytes(stack);
    for (const auto& words :
         values_of(Attribute::parameter_bank, file.contents(".nv.info." + entry)))
        kernel.resources.parameters_start = Bytes(words[1] & 0xFFFF);
    read_banks(file, entry, kernel.resources);
    return kernel;
}

}  // namespace warpcost
