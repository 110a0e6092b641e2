#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace choron {

/// One top-level table of a TOML file as it was typed, with the tables under it and the comments
/// above it. An edit changes what it must and no more, and never drops a comment.
///
/// Paths are like "shape.radius" or "pin.0.min", however the text spells them: with headers, braces
/// or dots.
class TableText {
public:
    /// The file's root table, which has no header, and then the others.
    static std::vector<TableText> split(std::string_view file);

    explicit TableText(std::string text);

    const std::string& text() const { return *text_; }

    /// As its header has it, such as "body". The root's is empty.
    const std::string& name() const { return name_; }

    /// As it could stand after an equals sign.
    std::optional<std::string> value(std::string_view path) const;
    bool has(std::string_view path) const { return value(path).has_value(); }

    /// The keys of a table; an empty path means this one.
    std::vector<std::string> keys(std::string_view path) const;

    /// The paths of a list's tables. A lone table counts as a list of one.
    std::vector<std::string> tables(const std::string& path) const;

    void set(std::string_view path, std::string_view value);
    void erase(std::string_view path);

    /// Adds a table, in braces, to a list of them.
    void append(const std::string& path, std::string_view table);

    /// Each on a line of its own.
    std::string comments() const;
    void add_comments(std::string_view lines) { *this = TableText(text() + std::string(lines)); }

    /// Turns [name] into [[name]].
    void make_list_item();

    bool operator==(const TableText& other) const {
        return text_ == other.text_ || text() == other.text();
    }

private:
    void insert(const std::string& full_path, std::string_view value);
    void splice(std::size_t begin, std::size_t end, std::string_view with);

    std::shared_ptr<const std::string> text_;
    std::string name_;
    std::string prefix_;  ///< of its paths in the layout, such as "body.0."
};

}  // namespace choron
