#include "document/toml_layout.h"

#include <algorithm>
#include <map>

namespace choron {
namespace {

class LayoutScanner {
public:
    LayoutScanner(std::string_view text, TomlLayout& layout) : text_(text), layout_(layout) {}

    void scan() {
        std::string table;
        for (skip_blanks(); at_ < text_.size(); skip_blanks()) {
            statement_ = at_;
            if (next() == '[') {
                table = header() + ".";
            } else {
                pair(TomlLayout::Kind::kLine, table);
            }
        }
    }

private:
    char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    bool take(std::string_view word) {
        const bool is_there = text_.substr(at_).starts_with(word);
        if (is_there) at_ += word.size();
        return is_there;
    }

    /// It always moves on, unless the text has ended.
    void skip_to_any_of(std::string_view stops) {
        at_ = std::min(text_.find_first_of(stops, at_ + 1), text_.size());
    }

    void skip_blanks() {
        while (true) {
            at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
            if (next() != '#') return;
            const std::size_t begin = at_;
            skip_to_any_of("\r\n");
            layout_.comments.push_back({begin, at_});
        }
    }

    void skip_string() {
        const char quote = next();
        const std::string triple(3, quote);
        const bool is_long = take(triple);
        if (!is_long) ++at_;
        while (at_ < text_.size() && !take(is_long ? triple : triple.substr(2)))
            at_ = std::min(text_.size(), at_ + (quote == '"' && next() == '\\' ? 2 : 1));
        while (is_long && next() == quote) ++at_;
    }

    /// Reads one part of a dotted key, and the blanks round it.
    std::string key_part() {
        skip_blanks();
        const std::size_t begin = at_;
        const std::size_t quotes = next() == '"' || next() == '\'' ? 1 : 0;
        quotes > 0 ? skip_string() : skip_to_any_of(" \t.=]");
        std::string part(text_.substr(begin + quotes, at_ - begin - 2 * quotes));
        skip_blanks();
        return part;
    }

    std::string header() {
        const bool is_item = take("[[");
        take("[");
        std::string path = key_part();
        while (take(".")) {
            if (items_.contains(path)) path += "." + std::to_string(items_[path] - 1);
            path += "." + key_part();
        }
        take(is_item ? "]]" : "]");
        if (is_item) path += "." + std::to_string(items_[path]++);
        layout_.nodes.push_back(
            {TomlLayout::Kind::kHeader, path, {statement_, at_}, {at_, at_}, statement_});
        return path;
    }

    void pair(TomlLayout::Kind kind, std::string path) {
        const std::size_t begin = at_;
        path += key_part();
        while (take(".")) path += "." + key_part();
        take("=");
        skip_blanks();
        noted_value(kind, path, begin);
    }

    void noted_value(TomlLayout::Kind kind, const std::string& path, std::size_t begin) {
        const std::size_t index = layout_.nodes.size();
        layout_.nodes.push_back({kind, path, {begin}, {at_}, statement_});
        value(path);
        layout_.nodes[index].whole.end = layout_.nodes[index].value.end = at_;
    }

    /// Whether another member or item comes before this bracket.
    bool has_more_before(std::string_view bracket) {
        skip_blanks();
        if (take(",")) skip_blanks();
        return at_ < text_.size() && !take(bracket);
    }

    void value(const std::string& path) {
        if (take("{")) {
            while (has_more_before("}")) pair(TomlLayout::Kind::kMember, path + ".");
        } else if (take("[")) {
            for (int i = 0; has_more_before("]"); ++i) {
                next() == '{'
                    ? noted_value(TomlLayout::Kind::kItem, path + "." + std::to_string(i), at_)
                    : value(path);
            }
        } else if (next() == '"' || next() == '\'') {
            skip_string();
        } else {
            skip_to_any_of(" \t\r\n,]}#");
        }
    }

    std::string_view text_;
    TomlLayout& layout_;
    std::size_t at_ = 0;
    std::size_t statement_ = 0;
    std::map<std::string, int> items_;  ///< how many [[tables]] each list has had
};

}  // namespace

TomlLayout::TomlLayout(std::string_view text) {
    LayoutScanner(text, *this).scan();
}

}  // namespace choron
