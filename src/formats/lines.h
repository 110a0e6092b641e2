#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace choron {

/// Reads a text mesh file as lines of words, and knows where it is when something is wrong.
/// Blank lines and `#` comments are skipped, and lines may end in LF, CRLF or CR.
class Lines {
public:
    /// The text must outlive the reader.
    Lines(std::string_view text, std::string file);

    /// Moves to the next line that holds a word. Returns false at the end of the text.
    bool next();

    /// The line's next word, or an empty one if it has no more.
    std::string_view word();
    bool has_word() const;

    /// These read the line's next word, and throw unless it is `what`, such as "a coordinate".
    double real(std::string_view what);
    long long count(std::string_view what);

    /// Reads an index into a list of `size` things of the given kind, counted from 0.
    int index(std::string_view kind, long long size);

    Place place() const { return {file_, number_}; }

private:
    template <class Number>
    Number number(std::string_view what);

    std::string file_;
    std::string_view unread_;  ///< the lines after this one
    std::string_view line_;    ///< the rest of this one
    int number_ = 0;
};

}  // namespace choron
