#include "base/text/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/text.hpp"
#include "base/text/utf8.hpp"
#include "warpcost/text.hpp"

namespace warpcost::yaml {
namespace {

constexpr std::size_t deepest_nesting = 32;
constexpr std::size_t longest_key = 512;
constexpr std::size_t largest_text = std::size_t{8} << 20;
constexpr std::size_t largest_tree = std::size_t{128} << 20;

std::string likely_cause(std::string_view text) {
    if (contains(text, "\n\t")) return "; indent with spaces, not tabs";
    if (contains(text, "\u00A0")) return "; replace its non-breaking spaces with plain ones";
    if (contains(text, "```")) return "; remove the ``` lines";
    return contains(text, ": @") ? "; write {file: x.npy} for @x.npy" : "";
}

class TreeBuilder : public YAML::EventHandler {
public:
    TreeBuilder(std::string file, bool has_lines) : file_(std::move(file)), has_lines_(has_lines) {}

    Node build(std::string_view text) {
        root_ = node_at(YAML::Mark(), Node::Kind::null);
        if (text.size() > largest_text) root_.fail("over 8 MiB; put large data in .npy files");
        if (!is_utf16(text) && text.find('\0') != std::string_view::npos)
            root_.fail("this is not a text file");
        std::istringstream stream{std::string(text)};
        try {
            YAML::Parser parser(stream);
            // Bounded, since the parser makes no progress on some stray characters.
            for (std::size_t k = 0; parser.HandleNextDocument(*this); ++k) {
                if (k == deepest_nesting) root_.fail("not valid YAML: a stray comma or `---`");
            }
        } catch (const YAML::Exception& error) {
            node_at(error.mark, Node::Kind::null)
                .fail("not valid YAML: " + error.msg + likely_cause(text));
        }
        name_children(root_);
        return std::move(root_);
    }

private:
    using Anchor = YAML::anchor_t;
    using Style = YAML::EmitterStyle::value;

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, Anchor anchor) override {
        add(node_at(mark, Node::Kind::null), anchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, Anchor anchor,
                  const std::string& value) override {
        Node node = node_at(mark, Node::Kind::scalar);
        node.scalar = value;
        add(std::move(node), anchor);
    }
    void OnAlias(const YAML::Mark& mark, Anchor anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) node_at(mark, Node::Kind::null).fail("an alias holds itself");
        add(copy_of(found->second), YAML::NullAnchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, Anchor anchor,
                         Style /*style*/) override {
        open(node_at(mark, Node::Kind::list), anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, Anchor anchor,
                    Style /*style*/) override {
        open(node_at(mark, Node::Kind::map), anchor);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    Node node_at(const YAML::Mark& mark, Node::Kind kind) const {
        return {.kind = kind, .file = file_, .line = has_lines_ ? mark.line + 1 : 0};
    }

    void charge(const Node& node, std::size_t depth) {
        if (depth > deepest_nesting) node.fail("nested more than 32 deep");
        tree_bytes_ += sizeof(Node) + node.scalar.size() + node.key.size() + node.path.size();
        if (tree_bytes_ > largest_tree) node.fail("too many values; put large data in .npy files");
        for (const Node& child : node.children) charge(child, depth + 1);
    }

    Node copy_of(const Node& node) {
        charge(node, open_.size());
        return node;
    }

    void open(Node node, Anchor anchor) {
        charge(node, open_.size());
        open_.emplace_back(std::move(node), anchor);
    }

    void close() {
        auto [node, anchor] = std::move(open_.back());
        open_.pop_back();
        if (node.is_map()) pair_up(node);
        add(std::move(node), anchor);
    }

    void add(Node node, Anchor anchor) {
        if (node.children.empty()) charge(node, 0);
        if (anchor != YAML::NullAnchor) anchors_[anchor] = copy_of(node);
        if (!open_.empty()) return open_.back().first.children.push_back(std::move(node));
        if (node.kind == Node::Kind::null) return;
        if (root_.kind != Node::Kind::null) node.fail("a second document starts here; keep one");
        root_ = std::move(node);
    }

    /// Turns alternating keys and values into values that have keys.
    static void pair_up(Node& map) {
        std::vector<Node> flat = std::exchange(map.children, {});
        std::vector<Node> merged;
        std::set<std::string> keys;
        for (std::size_t k = 0; k + 1 < flat.size(); k += 2) {
            const Node& key = flat[k];
            Node& value = flat[k + 1];
            if (!key.is_scalar() || key.scalar.size() > longest_key)
                key.fail("a key must be a name");
            if (key.scalar == "<<") {
                for (const Node& part : value.is_list() ? value.children : std::vector{value}) {
                    merged.insert(merged.end(), part.entries().begin(), part.entries().end());
                }
                continue;
            }
            if (!keys.insert(key.scalar).second) key.fail("`" + key.scalar + "` is given twice");
            value.key = key.scalar;
            value.line = key.line;
            map.children.push_back(std::move(value));
        }
        std::erase_if(merged, [&](const Node& node) { return !keys.insert(node.key).second; });
        map.children.insert(map.children.begin(), merged.begin(), merged.end());
    }

    void name_children(Node& node) {
        for (std::size_t k = 0; k < node.children.size(); ++k) {
            Node& child = node.children[k];
            child.path = node.is_list() ? fmt::format("{}[{}]", node.path, k)
                                        : node.path + (node.path.empty() ? "" : ".") + child.key;
            charge({.path = child.path, .file = file_}, 0);
            name_children(child);
        }
    }

    std::string file_;
    bool has_lines_;
    Node root_;
    std::vector<std::pair<Node, Anchor>> open_;
    std::map<Anchor, Node> anchors_;
    std::size_t tree_bytes_ = 0;
};

}  // namespace

std::string Node::where() const {
    const std::string place = line > 0 ? fmt::format("{}:{}", file, line) : file;
    return path.empty() ? place : place + ": " + path;
}

void Node::fail(std::string_view message) const {
    warpcost::fail("{}: {}{}", where(), message, encoding_hint(fmt::format("{}{}", key, message)));
}

const std::vector<Node>& Node::items() const {
    if (is_scalar() || is_map()) fail("expected a list, such as [a, b]");
    return children;
}

const std::vector<Node>& Node::entries() const {
    if (is_scalar() || is_list()) fail("expected `key: value` pairs");
    return children;
}

const std::string& Node::text() const {
    if (!is_scalar()) fail(kind == Kind::null ? "has no value" : "expected a single value");
    return scalar;
}

std::uint64_t Node::count() const { return parse_count(text(), where()); }
double Node::number() const { return parse_real(text(), where()); }

bool Node::boolean() const {
    const std::string word = lower_case(text());
    if (word == "true" || word == "on" || word == "yes") return true;
    if (word == "false" || word == "off" || word == "no") return false;
    fail("expected true or false (or on or off), not `" + scalar + "`");
}

const Node* Node::find(std::string_view wanted) const {
    const auto found = std::ranges::find(entries(), wanted, &Node::key);
    return found == children.end() ? nullptr : &*found;
}

const Node& Node::at(std::string_view wanted) const {
    if (const Node* found = find(wanted)) return *found;
    fail(fmt::format("`{}` is missing", wanted));
}

void Node::allow_only(const std::vector<std::string>& keys) const {
    for (const Node& entry : entries()) {
        if (std::ranges::find(keys, entry.key) != keys.end()) continue;
        std::string hint = did_you_mean(entry.key, keys);
        if (contains(entry.key, ":")) hint = "; put a space after the colon";
        if (hint.empty()) hint = "; the keys here are " + join(keys, ", ");
        entry.fail("unknown key" + hint);
    }
}

Node parse(std::string_view text, const std::string& file) {
    return TreeBuilder(file, true).build(text);
}

bool is_file_name(std::string_view name) {
    const std::string lower = lower_case(name);
    return lower.ends_with(".yaml") || lower.ends_with(".yml");
}

Node parse_value(std::string_view text, const std::string& what) {
    return TreeBuilder(what, false).build(text);
}

std::string quote(std::string_view text) {
    const auto is_plain = [](char c) {
        return is_name_character(c) || c == '.' || c == '/' || c == '-';
    };
    if (!text.empty() && text[0] != '-' && lower_case(text) != "null" &&
        std::ranges::all_of(text, is_plain)) {
        return std::string(text);
    }
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') quoted += '\\';
        const auto code = static_cast<unsigned char>(c);
        quoted += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, c);
    }
    return quoted + '"';
}

}  // namespace warpcost::yaml
