#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace choron {

/// Where the parts of a TOML text lie. A parser forgets this, and with it the comments, so it
/// cannot change one value and leave the rest as it was typed. The text must be valid.
struct TomlLayout {
    struct Span {
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    enum class Kind : std::uint8_t {
        kHeader,
        kLine,    ///< a key and its value, under a header
        kMember,  ///< the same between braces
        kItem,    ///< a table in a list; other items are not noted
    };

    struct Node {
        Kind kind;
        std::string path;  ///< such as "body.0.shape.radius"
        Span whole;
        Span value;                 ///< empty for a header
        std::size_t statement = 0;  ///< where the line begins whose key it is under
    };

    explicit TomlLayout(std::string_view text);

    std::vector<Node> nodes;  ///< in the order in which they begin
    std::vector<Span> comments;
};

}  // namespace choron
