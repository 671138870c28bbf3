#include "base/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <system_error>
#include <vector>

#include "base/error.hpp"
#include "base/system/descriptor.hpp"
#include "base/text/text.hpp"

namespace warpcost {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to(std::string_view verb, const fs::path& path) {
    const int error = errno;
    const std::string message = fmt::format("cannot {} {}: {}", verb, path.string(),
                                            std::generic_category().message(error));
    if (error == ENOSPC || error == EDQUOT || error == EFBIG) throw MachineError(message);
    throw InputError(message);
}

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) return text.push_back(static_cast<char>(code));
    const int trailing = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
    text.push_back(static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing))));
    for (int k = trailing - 1; k >= 0; --k) {
        text.push_back(static_cast<char>(0x80U | ((code >> (6 * k)) & 0x3FU)));
    }
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) -> char32_t {
        const auto first = static_cast<unsigned char>(bytes[at]);
        const auto second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? first << 8U | second : second << 8U | first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size()) {
            at += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
        }
        append_utf8(text, code);
    }
    return text;
}

bool is_utf8(std::string_view bytes) {
    int owed = 0;
    for (const unsigned char byte : bytes) {
        const bool continues = (byte & 0xC0U) == 0x80;
        if (continues != (owed > 0) || byte == 0xC0 || byte == 0xC1 || byte > 0xF4) return false;
        owed = continues ? owed - 1 : int{byte >= 0xC0} + int{byte >= 0xE0} + int{byte >= 0xF0};
    }
    return owed == 0;
}

/// Keeps the lines that are UTF-8 already, and reads the others as Windows-1252.
std::string from_legacy(std::string_view bytes) {
    constexpr std::u32string_view from_0x80 = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
    std::string text;
    for (const std::string_view line : split(bytes, '\n')) {
        if (is_utf8(line)) {
            text += line;
        } else {
            for (const unsigned char byte : line) {
                append_utf8(text, (byte & 0xE0U) == 0x80 ? from_0x80[byte - 0x80] : byte);
            }
        }
        text += '\n';
    }
    text.pop_back();
    return text;
}

std::string to_utf8(std::string_view bytes) {
    const bool unmarked = bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0);
    if (unmarked || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        return from_utf16(bytes, bytes[0] == 0 || bytes[0] == '\xFE');
    }
    return is_utf8(bytes) ? std::string(bytes) : from_legacy(bytes);
}

void write_all(int descriptor, std::string_view bytes, const fs::path& path) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail_to("write", path);
        if (written > 0) bytes.remove_prefix(written);
    }
}

/// The file that a chain of symbolic links ends at, whether it exists or not. Nothing if the
/// chain passes through an open descriptor, as /dev/stdout does.
std::optional<fs::path> replaceable_target(fs::path path) {
    constexpr int most_links = 40;
    std::error_code ignored;
    for (int links = 0; links < most_links; ++links) {
        const fs::file_status status = fs::symlink_status(path, ignored);
        if (!fs::exists(status) || fs::is_regular_file(status)) return path;
        const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), ignored);
        if (!fs::is_symlink(status) || folder.string().starts_with("/proc/")) break;
        path = folder / fs::read_symlink(path, ignored);
    }
    return std::nullopt;
}

void write_in_place(const fs::path& path, std::string_view bytes) {
    // Reopening these would lose the position that they share with the shell.
    if (path == "/dev/stdout") return write_all(STDOUT_FILENO, bytes, path);
    if (path == "/dev/stderr") return write_all(STDERR_FILENO, bytes, path);
    const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file) fail_to("write", path);
    write_all(file.get(), bytes, path);
}

void remove_quietly(const fs::path& path) {
    std::error_code error;
    // Another thread may still be adding to a folder.
    for (int attempt = 0; attempt < 3; ++attempt) {
        fs::remove_all(path, error);
        if (!error) return;
    }
}

fs::path make_private_folder() {
    std::error_code error;
    fs::path parent = fs::temp_directory_path(error);
    // Compilers put this path in shell commands.
    if (error || shell_word(parent.string()) != parent.string()) parent = "/tmp";
    std::string pattern = fs::absolute(parent / "warpcost-XXXXXX");
    if (mkdtemp(pattern.data()) == nullptr) {
        const std::string cause = std::generic_category().message(errno);
        fail<MachineError>("cannot make a folder in {}: {}; set TMPDIR to a writable one",
                           parent.string(), cause);
    }
    return pattern;
}

struct DeclaredOutput {
    fs::path path;
    std::string flag;
    bool was_read = false;

    void require_unread() const {
        if (was_read)
            fail("{} {} would overwrite an input; choose another name", flag, path.string());
    }
};

struct DeclaredOutputs {
    std::mutex mutex;
    std::vector<DeclaredOutput> list;
};

/// Never destroyed: the stand-in runtime reads files while its program exits.
DeclaredOutputs& declared_outputs() {
    static auto* const outputs = new DeclaredOutputs;
    return *outputs;
}

void require_unread_if_declared(const fs::path& path) {
    const std::scoped_lock lock(declared_outputs().mutex);
    for (const DeclaredOutput& output : declared_outputs().list) {
        if (output.path == path) output.require_unread();
    }
}

}  // namespace

void declare_output(const fs::path& path, std::string_view flag) {
    const std::scoped_lock lock(declared_outputs().mutex);
    declared_outputs().list.push_back({path, std::string(flag)});
}

void note_input(const fs::path& path) {
    const std::scoped_lock lock(declared_outputs().mutex);
    for (DeclaredOutput& output : declared_outputs().list) {
        std::error_code ignored;
        output.was_read |=
            fs::is_regular_file(output.path, ignored) && fs::equivalent(output.path, path, ignored);
    }
}

void require_unread_outputs() {
    const std::scoped_lock lock(declared_outputs().mutex);
    for (const DeclaredOutput& output : declared_outputs().list) output.require_unread();
}

bool is_same_file(const fs::path& one, const fs::path& other) {
    const auto end_of = [](const fs::path& path) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(replaceable_target(path).value_or(path)), ignored);
    };
    std::error_code ignored;
    return fs::equivalent(one, other, ignored) ||
           (!end_of(one).empty() && end_of(one) == end_of(other));
}

std::string read_file(const fs::path& path) {
    constexpr std::size_t longest_stream = std::size_t{1} << 28;
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!file || fstat(file.get(), &status) != 0) fail_to("read", path);
    note_input(path);
    std::string bytes;
    if (S_ISREG(status.st_mode)) bytes.reserve(status.st_size);
    std::array<char, 1 << 16> chunk;  // NOLINT(*-member-init): read() fills it.
    while (const ssize_t got = read(file.get(), chunk.data(), chunk.size())) {
        if (got < 0 && errno != EINTR) fail_to("read", path);
        if (got > 0) bytes.append(chunk.data(), got);
        if (!S_ISREG(status.st_mode) && bytes.size() > longest_stream) {
            fail("cannot read {}: it does not end within 256 MiB", path.string());
        }
    }
    return bytes;
}

std::string normalise_text(std::string_view bytes) {
    std::string text = to_utf8(bytes);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string read_text(const fs::path& path) { return normalise_text(read_file(path)); }

void write_file(const fs::path& path, std::string_view bytes) {
    require_unread_if_declared(path);
    const std::optional<fs::path> target = replaceable_target(path);
    if (!target) return write_in_place(path, bytes);

    struct stat old {};
    const bool replaces = stat(target->c_str(), &old) == 0;
    if (replaces && access(target->c_str(), W_OK) != 0) fail_to("write", path);

    static std::atomic<unsigned> drafts = 0;
    fs::path draft;
    Descriptor file;
    const auto create = [&] {
        do {
            draft = target->parent_path() / fmt::format(".warpcost-{}-{}", getpid(), drafts++);
            file.reset(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        } while (!file && errno == EEXIST);
        if (!file) fail_to("write", path);
    };
    const UndoOnInterrupt removal(create, [&](int) { remove_quietly(draft); });
    try {
        if (replaces) fchmod(file.get(), old.st_mode & 0777);
        write_all(file.get(), bytes, path);
        if (rename(draft.c_str(), target->c_str()) != 0) fail_to("write", path);
    } catch (const Error&) {
        remove_quietly(draft);
        throw;
    }
}

TemporaryFolder::TemporaryFolder()
    : removal_([this] { path_ = make_private_folder(); }, [this](int) { remove_quietly(path_); }) {}

TemporaryFolder::~TemporaryFolder() { remove_quietly(path_); }

}  // namespace warpcost
