#pragma once

#include <any>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// YAML as a plain tree that knows where each value came from. Every error is an InputError.
namespace warpcost::yaml {

struct Node {
    enum class Kind { null, scalar, list, map };

    Kind kind = Kind::null;
    std::string scalar;
    std::vector<Node> children;  ///< In the file's order. Those of a map have a `key`.
    std::string key;
    std::string path;  ///< "cases[2].grid"
    std::string file;
    int line = 0;       ///< 0 if the text is not a file's.
    std::any attached;  ///< What a caller gave in place of text.

    bool is_scalar() const { return kind == Kind::scalar; }
    bool is_list() const { return kind == Kind::list; }
    bool is_map() const { return kind == Kind::map; }

    /// "file:line: path"
    std::string where() const;
    [[noreturn]] void fail(std::string_view message) const;

    // These fail if the node is of another kind. An empty value is an empty list or map.
    const std::vector<Node>& items() const;
    const std::vector<Node>& entries() const;
    const std::string& text() const;
    std::uint64_t count() const;  ///< As parse_count reads it.
    double number() const;
    bool boolean() const;  ///< true, on, yes and their opposites.

    const Node* find(std::string_view wanted) const;
    const Node& at(std::string_view wanted) const;

    /// Fails on any other key, and suggests the nearest.
    void allow_only(const std::vector<std::string>& keys) const;
};

/// One document, of bounded size and depth even after its aliases and `<<` keys are expanded.
Node parse(std::string_view text, const std::string& file);
/// Whether the name ends in .yaml or .yml, in any case.
bool is_file_name(std::string_view name);

/// A value typed on the command line. Messages call it `what`, and give no line.
Node parse_value(std::string_view text, const std::string& what);

/// A scalar that reads back as `text`, in block or flow style; quoted only if it has to be.
std::string quote(std::string_view text);

}  // namespace warpcost::yaml
