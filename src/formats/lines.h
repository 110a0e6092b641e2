#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace choron {

/// Reads a mesh file as lines of words, and knows where it is when something is wrong.
/// Blank lines and `#` comments are skipped, and lines may end in LF, CRLF or CR.
class Lines {
public:
    /// The text must outlive the reader.
    Lines(std::string_view text, std::string file);

    /// Moves to the next line that holds a word. Returns false at the end of the text.
    bool next();

    /// The same, for the row that follows `read` of the `promised` things of some kind.
    void next_row(std::string_view kind, long long read, long long promised);

    /// The line's next word, or an empty one if it has no more.
    std::string_view word();
    std::string_view peek() const;
    bool has_word() const { return !peek().empty(); }

    /// The next word, in lower case.
    std::string keyword();

    /// The rest of the line, with one space between its words. A hash before a digit is part of it,
    /// as in "Material #25".
    std::string name();

    /// These read the next word, and throw unless it is `what`, such as "a coordinate".
    double real(std::string_view what);
    long long integer(std::string_view what);

    /// Those that come next on this line, up to the first word that is none.
    std::vector<float> trailing_numbers();

    /// A number of things, each of which takes at least a byte of the file.
    long long count(std::string_view what);
    long long checked_count(long long count, std::string_view what) const;

    /// Throws unless this is an index into a list of `size` things, counted from `first`. Returns
    /// it counted from 0.
    int checked_index(long long index, std::string_view kind, long long size, int first = 0) const;

    /// What follows this line.
    std::string_view unread() const { return unread_; }

    /// Takes binary data from there. Lines then have no numbers any more.
    std::string_view bytes(std::size_t size);

    Place place() const { return {file_, is_binary_ ? 0 : number_}; }
    Error error(const std::string& cause) const { return {place(), cause}; }

    /// Whether line breaks mean nothing, so that a number may be on a later line.
    bool flows = false;

    /// Whether commas part words, as spaces do.
    bool has_commas = false;

private:
    template <class Number>
    Number number(std::string_view what);

    std::string file_;
    std::size_t size_;
    std::string_view unread_;
    std::string_view line_;     ///< the rest of this one
    std::string_view comment_;  ///< that follows it directly
    int number_ = 0;
    bool is_binary_ = false;
};

}  // namespace choron
