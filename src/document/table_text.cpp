#include "document/table_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "document/toml_layout.h"

namespace choron {
namespace {

using Node = TomlLayout::Node;
using NodeKind = TomlLayout::Kind;
using Span = TomlLayout::Span;

std::string first_part(std::string_view path) {
    return std::string(path.substr(0, path.find('.')));
}

/// Whether it is at the path or under it.
bool is_within(const Node& node, const std::string& path) {
    return node.path == path || node.path.starts_with(path + ".");
}

const Node* node_with_value(const TomlLayout& layout, const std::string& path) {
    const auto node = std::ranges::find(layout.nodes, path, &Node::path);
    return node == layout.nodes.end() || node->kind == NodeKind::kHeader ? nullptr : &*node;
}

std::vector<std::string> keys_after(const TomlLayout& layout, const std::string& prefix) {
    std::vector<std::string> keys;
    for (const Node& node : layout.nodes) {
        if (!node.path.starts_with(prefix)) continue;
        std::string key = first_part(std::string_view(node.path).substr(prefix.size()));
        if (std::ranges::count(keys, key) == 0) keys.push_back(std::move(key));
    }
    return keys;
}

/// A span's text without its comments, and those as lines.
std::pair<std::string, std::string> code_and_comments(const std::string& text,
                                                      const TomlLayout& layout, Span span) {
    std::string code;
    std::string comments;
    for (const auto [begin, end] : layout.comments) {
        if (begin < span.begin || end > span.end) continue;
        code += text.substr(span.begin, begin - span.begin);
        comments += text.substr(begin, end - begin) + "\n";
        span.begin = end;
    }
    return {code + text.substr(span.begin, span.end - span.begin), comments};
}

std::optional<std::string> value_at(const std::string& text, const TomlLayout& layout,
                                    const std::string& path) {
    if (const Node* node = node_with_value(layout, path))
        return code_and_comments(text, layout, node->value).first;
    if (std::ranges::none_of(layout.nodes, [&](const Node& node) { return is_within(node, path); }))
        return std::nullopt;
    std::vector<std::string> parts = keys_after(layout, path + ".");
    const bool is_list = !parts.empty() && parts.front() == "0";
    for (std::string& part : parts) {
        const std::string own =
            value_at(text, layout, fmt::format("{}.{}", path, part)).value_or("");
        part = is_list ? own : fmt::format("{} = {}", part, own);
    }
    return is_list ? fmt::format("[{}]", fmt::join(parts, ", "))
                   : fmt::format("{{ {} }}", fmt::join(parts, ", "));
}

std::size_t next_line(std::string_view text, std::size_t at) {
    return std::min(text.find('\n', at), text.size() - 1) + 1;
}

/// What goes with a node: its line if nothing else is on that, or the comma beside it.
Span span_to_erase(const std::string& text, const TomlLayout& layout, const Node& node) {
    const std::size_t after = text.find_first_not_of(" \t", node.whole.end);
    if (node.kind == NodeKind::kHeader || node.kind == NodeKind::kLine) {
        if (text[after] != '\n') return {node.whole.begin, after};
        return {text.rfind('\n', node.whole.begin) + 1, after + 1};
    }
    std::size_t comma = text.find_first_not_of(" \t\n", node.whole.end);
    for (const auto [begin, end] : layout.comments) {
        if (begin == comma) comma = text.find_first_not_of(" \t\n", end);
    }
    if (text[comma] == ',') return {node.whole.begin, text.find_first_not_of(' ', comma + 1)};
    const std::size_t before = text.find_last_not_of(" \t", node.whole.begin - 1);
    return {text[before] == ',' ? before : node.whole.begin, node.whole.end};
}

/// "a.b" and "1" give "a = { b = 1 }".
std::string in_braces(std::string_view path, std::string_view value) {
    const std::size_t dot = path.find('.');
    if (dot == std::string_view::npos) return fmt::format("{} = {}", path, value);
    return fmt::format("{} = {{ {} }}", path.substr(0, dot),
                       in_braces(path.substr(dot + 1), value));
}

}  // namespace

// A table under another may stand anywhere after it, and is brought next to it.
std::vector<TableText> TableText::split(std::string_view file) {
    struct Parts {
        std::string own;
        std::string under;
        std::string name;
    };
    std::string text(file);
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    std::vector<Parts> tables(1);
    std::map<std::string, std::size_t> places;
    std::string* part = &tables.front().own;
    std::size_t taken = 0;
    for (const Node& node : TomlLayout(text).nodes) {
        if (node.kind == NodeKind::kHeader) {
            const std::string name = first_part(node.path);
            const std::string rest = node.path.substr(std::min(node.path.size(), name.size() + 1));
            const bool is_item = !rest.empty() && is_digit(rest[0]);
            const std::string owner = is_item ? name + "." + first_part(rest) : name;
            if (places.emplace(owner, tables.size()).second) tables.push_back({.name = name});
            Parts& parts = tables[places[owner]];
            part = node.path == owner ? &parts.own : &parts.under;
        }
        if (node.whole.end < taken) continue;
        const std::size_t end = next_line(text, node.whole.end);
        *part += text.substr(taken, end - taken);
        taken = end;
    }
    *part += text.substr(taken);

    std::vector<TableText> result;
    result.reserve(tables.size());
    for (const auto& [own, under, name] : tables)
        result.emplace_back((own.empty() && !name.empty() ? fmt::format("\n[{}]\n", name) : own) +
                            under);
    return result;
}

TableText::TableText(std::string text) : text_(std::make_shared<std::string>(std::move(text))) {
    const TomlLayout layout(*text_);
    if (layout.nodes.empty() || layout.nodes.front().kind != NodeKind::kHeader) return;
    name_ = first_part(layout.nodes.front().path);
    prefix_ = layout.nodes.front().path + ".";
}

std::optional<std::string> TableText::value(std::string_view path) const {
    return value_at(text(), TomlLayout(text()), prefix_ + std::string(path));
}

std::vector<std::string> TableText::keys(std::string_view path) const {
    return keys_after(TomlLayout(text()),
                      path.empty() ? prefix_ : fmt::format("{}{}.", prefix_, path));
}

std::vector<std::string> TableText::tables(const std::string& path) const {
    std::vector<std::string> paths = keys(path);
    if (!paths.empty() && paths.front() != "0") return {path};
    for (std::string& item : paths) item = fmt::format("{}.{}", path, item);
    return paths;
}

void TableText::set(std::string_view path, std::string_view value) {
    const std::string full_path = prefix_ + std::string(path);
    const TomlLayout layout(text());
    if (const Node* node = node_with_value(layout, full_path)) {
        const auto [old, comments] = code_and_comments(text(), layout, node->value);
        if (old == value) return;
        splice(node->value.begin, node->value.end, value);
        return splice(node->statement, node->statement, comments);
    }
    erase(path);
    insert(full_path, value);
}

void TableText::insert(const std::string& full_path, std::string_view value) {
    const TomlLayout layout(text());
    auto holder = layout.nodes.end();
    std::string prefix;
    for (auto node = layout.nodes.begin(); node != layout.nodes.end(); ++node) {
        const bool is_table = node->kind == NodeKind::kHeader || text()[node->value.begin] == '{';
        if (!is_table || !full_path.starts_with(node->path + ".") ||
            node->path.size() < prefix.size())
            continue;
        holder = node;
        prefix = node->path + ".";
    }
    const std::string rest = full_path.substr(prefix.size());
    const bool is_dotted = std::ranges::count(keys_after(layout, prefix), first_part(rest)) > 0;
    const std::string pair =
        is_dotted ? fmt::format("{} = {}", rest, value) : in_braces(rest, value);

    if (holder == layout.nodes.end()) return splice(text().size(), text().size(), pair + "\n");
    if (holder->kind != NodeKind::kHeader) {
        const std::size_t last = text().find_last_not_of(" \t", holder->value.end - 2);
        return splice(last + 1, holder->value.end,
                      fmt::format("{} {} }}", last == holder->value.begin ? "" : ",", pair));
    }
    std::size_t end = holder->whole.end;
    for (++holder; holder != layout.nodes.end() && holder->kind != NodeKind::kHeader; ++holder)
        end = std::max(end, holder->whole.end);
    end = next_line(text(), end);
    splice(end, end, pair + "\n");
}

// From the last to the first, since taking an item out of a list gives its path to the next.
void TableText::erase(std::string_view path) {
    const std::string full_path = prefix_ + std::string(path);
    while (true) {
        const TomlLayout layout(text());
        const Node* last = nullptr;
        for (const Node& node : layout.nodes) {
            if (is_within(node, full_path) &&
                (last == nullptr || node.whole.begin >= last->whole.end))
                last = &node;
        }
        if (last == nullptr) return;
        const Span span = span_to_erase(text(), layout, *last);
        const std::string comments = code_and_comments(text(), layout, span).second;
        splice(span.begin, span.end, "");
        const std::size_t above = std::min(last->statement, span.begin);
        splice(above, above, comments);
        if (last->path == full_path) return;
    }
}

void TableText::append(const std::string& path, std::string_view table) {
    std::string list = "[\n";
    for (const std::string& item : tables(path))
        list += fmt::format("  {},\n", value(item).value_or(""));
    set(path, fmt::format("{}  {},\n]", list, table));
}

std::string TableText::comments() const {
    return code_and_comments(text(), TomlLayout(text()), {0, text().size()}).second;
}

void TableText::make_list_item() {
    if (prefix_ != name_ + ".") return;
    const Span header = TomlLayout(text()).nodes.front().whole;
    splice(header.begin, header.end, "[[" + name_ + "]]");
    prefix_ += "0.";
}

void TableText::splice(std::size_t begin, std::size_t end, std::string_view with) {
    text_ = std::make_shared<std::string>(std::string(text()).replace(begin, end - begin, with));
}

}  // namespace choron
