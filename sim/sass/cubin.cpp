// A cubin is an ELF file with a section of code for each kernel, and a DWARF line table that leads
// from that code back to the PTX.

#include <elf.h>

#include <cstring>
#include <map>
#include <stdexcept>
#include <string>

#include "base/text/byte_cursor.hpp"
#include "sim/sass/kernel.hpp"

namespace warpcost::sass {
namespace {

constexpr std::size_t instruction_bytes = 16;

template <class Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
    if (bytes.substr(offset).size() < sizeof(Record)) throw std::out_of_range("a cut record");
    Record record;
    std::memcpy(&record, bytes.data() + offset, sizeof record);
    return record;
}

/// Throws std::out_of_range for whatever is not in the file.
class ElfFile {
public:
    explicit ElfFile(std::string_view bytes) : bytes_(bytes) {
        const auto header = record_at<Elf64_Ehdr>(bytes, 0);
        for (unsigned k = 0; k < header.e_shnum; ++k)
            sections_.push_back(
                record_at<Elf64_Shdr>(bytes, header.e_shoff + k * sizeof(Elf64_Shdr)));
        const std::string_view names = contents(header.e_shstrndx);
        for (std::size_t k = 0; k < sections_.size(); ++k)
            numbers_[ByteCursor(names.substr(sections_[k].sh_name)).c_string()] = k;
    }

    std::size_t section(const std::string& name) const { return numbers_.at(name); }

    std::string_view contents(std::size_t number) const {
        return bytes_.substr(sections_.at(number).sh_offset, sections_.at(number).sh_size);
    }

    /// The places in one section that hold an address in another, and that address.
    std::map<std::uint64_t, std::uint64_t> references(std::size_t from, std::size_t to) const {
        std::map<std::uint64_t, std::uint64_t> found;
        for (std::size_t k = 0; k < sections_.size(); ++k) {
            const Elf64_Shdr& table = sections_[k];
            if ((table.sh_type != SHT_REL && table.sh_type != SHT_RELA) || table.sh_info != from)
                continue;
            const std::size_t size =
                table.sh_type == SHT_REL ? sizeof(Elf64_Rel) : sizeof(Elf64_Rela);
            for (std::size_t at = 0; at < contents(k).size(); at += size) {
                const auto entry = record_at<Elf64_Rel>(contents(k), at);
                const auto symbol = record_at<Elf64_Sym>(
                    contents(table.sh_link), ELF64_R_SYM(entry.r_info) * sizeof(Elf64_Sym));
                if (symbol.st_shndx == to) found[entry.r_offset] = symbol.st_value;
            }
        }
        return found;
    }

private:
    std::string_view bytes_;
    std::vector<Elf64_Shdr> sections_;
    std::map<std::string, std::size_t> numbers_;
};

/// Runs line programs (DWARF 2, section 6.2), and keeps the rows of the sequences in `starts`.
class LineReader {
public:
    LineReader(std::string_view table, std::map<std::uint64_t, std::uint64_t> starts)
        : cursor_(table), starts_(std::move(starts)) {}

    /// By address.
    std::map<std::uint64_t, int> rows() && {
        while (!cursor_.done()) read_unit();
        return std::move(rows_);
    }

private:
    enum Opcode : std::uint8_t {
        extended = 0,
        copy = 1,
        advance_address = 2,
        advance_line = 3,
        add_constant = 8,
        add_fixed = 9
    };

    void read_unit() {
        const std::uint64_t length = cursor_.fixed(4);
        const std::uint64_t end = cursor_.position() + length;
        cursor_.fixed(2);
        ByteCursor header(cursor_.take(cursor_.fixed(4)));
        address_unit_ = header.fixed(1);
        header.fixed(1);
        line_base_ = static_cast<std::int64_t>(header.fixed(1) << 56) >> 56;
        line_range_ = std::max<unsigned>(1, header.fixed(1));
        operand_counts_ = header.take(header.fixed(1) - 1);
        while (cursor_.position() < end) step(cursor_.fixed(1));
    }

    void step(unsigned opcode) {
        const std::size_t first_special = operand_counts_.size() + 1;
        if (opcode >= first_special) {
            address_ += (opcode - first_special) / line_range_ * address_unit_;
            line_ += line_base_ + (opcode - first_special) % line_range_;
            return add_row();
        }
        switch (opcode) {
            case extended: return extended_step();
            case copy: return add_row();
            case advance_address: address_ += cursor_.leb128() * address_unit_; break;
            case advance_line: line_ += cursor_.signed_leb128(); break;
            case add_constant:
                address_ += (255 - first_special) / line_range_ * address_unit_;
                break;
            case add_fixed: address_ += cursor_.fixed(2); break;
            default:
                for (char left = operand_counts_[opcode - 1]; left > 0; --left) cursor_.leb128();
        }
    }

    void extended_step() {
        constexpr unsigned end_sequence = 1;
        constexpr unsigned set_address = 2;
        const std::uint64_t length = cursor_.leb128();
        const auto start = starts_.find(cursor_.position() + 1);
        const std::uint64_t opcode = ByteCursor(cursor_.take(length)).fixed(1);
        if (opcode == end_sequence) line_ = 1;
        if (opcode != set_address) return;
        is_wanted_ = start != starts_.end();
        address_ = is_wanted_ ? start->second : 0;
    }

    void add_row() {
        if (is_wanted_) rows_[address_] = static_cast<int>(line_);
    }

    ByteCursor cursor_;
    std::map<std::uint64_t, std::uint64_t> starts_;
    std::map<std::uint64_t, int> rows_;
    std::string_view operand_counts_;
    std::uint64_t address_unit_ = 1;
    std::int64_t line_base_ = 0;
    unsigned line_range_ = 1;
    std::uint64_t address_ = 0;
    std::uint64_t line_ = 1;
    bool is_wanted_ = false;
};

}  // namespace

std::optional<Kernel> read_kernel(std::string_view cubin, std::string_view entry, int major) try {
    const ElfFile file(cubin);
    const std::size_t text = file.section(".text." + std::string(entry));
    const std::size_t table = file.section(".nv_debug_line_sass");
    const std::map<std::uint64_t, int> rows =
        LineReader(file.contents(table), file.references(table, text)).rows();
    if (!rows.contains(0)) return std::nullopt;

    Kernel kernel;
    for (ByteCursor code(file.contents(text)); !code.done();) {
        const std::size_t address = code.position();
        const std::uint64_t low = code.fixed(8);
        kernel.code.push_back(decode(
            low, code.fixed(8), static_cast<std::int64_t>(address / instruction_bytes), major));
        kernel.code.back().ptx_line = std::prev(rows.upper_bound(address))->second;
    }
    return kernel;
} catch (const std::out_of_range&) {
    return std::nullopt;
}

}  // namespace warpcost::sass
