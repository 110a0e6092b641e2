#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "math/types.h"

// A checked view of a TOML file. Whatever is not as asked for throws an `Error` that gives its
// line and the name of its key.

namespace choron {

/// The values that a number may take, both ends included.
struct Range {
    double min;
    double max;
};

inline constexpr Range kAnyNumber{-1e100, 1e100};
inline constexpr Range kCoordinate{-1e9, 1e9};
inline constexpr Range kLength{1e-6, 1e6};
inline constexpr Range kStep{0, std::numeric_limits<int>::max()};

/// TOML holds nothing else, while a file's name may be any bytes.
bool is_utf8(std::string_view text);

/// The text as a TOML string, in quotes. Each byte that is not UTF-8 becomes U+FFFD.
std::string toml_string(const std::string& text);

/// The same for a file's path. It throws unless that is UTF-8, as it would name another file.
std::string toml_path(const std::string& path);

class Table;

class Value {
public:
    double real(Range range = kAnyNumber) const;
    int integer(Range range) const;
    std::string text() const;
    bool flag() const;
    bool is_text() const;
    bool is_false() const;

    /// The index of this text among `names`, whatever its case.
    std::size_t choice(Names names) const;

    /// The items of a list, which must have `size` of them if that is given.
    std::vector<Value> list(std::optional<std::size_t> size = std::nullopt) const;

    template <int N>
    Eigen::Matrix<double, N, 1> vector(Range range = kAnyNumber) const {
        const std::vector<Value> items = list(N);
        Eigen::Matrix<double, N, 1> result;
        for (int i = 0; i < N; ++i) result[i] = items[i].real(range);
        return result;
    }

    /// A list's items, or else itself alone.
    std::vector<Value> items() const;

    /// A vector of any length but zero, normalised.
    Vec4 direction() const;

    Table table() const;

    /// A list of tables. A lone table counts as a list of one.
    std::vector<Table> tables() const;

    Place place() const;
    const std::string& key() const { return key_; }

    /// An error that reads "KEY complaint".
    Error error(std::string_view complaint) const;

private:
    friend class Table;
    struct Document;

    Value(std::shared_ptr<const Document> document, const void* node, std::string key);
    Error wrong_kind(std::string_view wanted) const;

    std::shared_ptr<const Document> document_;
    const void* node_;  ///< a toml::node, whose header is too slow to include here
    std::string key_;
};

class Table {
public:
    static Table parse(std::string_view text, const std::string& file);

    /// Throws at a key that is not among these, and suggests the nearest that is.
    void allow_only(const std::vector<std::string_view>& keys) const;

    /// Throws if a file's `version` is later than this.
    void check_version(int newest) const;

    std::optional<Value> find(std::string_view key) const;
    Value require(std::string_view key) const;

    /// In the order in which the file gives them.
    std::vector<Value> values() const;

    /// The tables under a key, or none if it is absent.
    std::vector<Table> tables(std::string_view key) const;

    /// Throws if both keys are present.
    void exclude(std::string_view one, std::string_view other) const;

    /// These leave `target` as it is if the key is absent.
    void read(std::string_view key, double& target, Range range = kAnyNumber) const;
    void read(std::string_view key, std::optional<double>& target, Range range) const;
    void read(std::string_view key, int& target, Range range) const;
    void read(std::string_view key, Vec4& target, Range range = kAnyNumber) const;
    void read(std::string_view key, std::string& target) const;
    void read(std::string_view key, bool& target) const;

    template <class Enum>
    void read_choice(std::string_view key, Enum& target, Names names) const {
        if (const auto value = find(key)) target = static_cast<Enum>(value->choice(names));
    }

    Place place() const { return self_.place(); }

private:
    friend class Value;
    explicit Table(Value self) : self_(std::move(self)) {}

    Value self_;
};

}  // namespace choron
