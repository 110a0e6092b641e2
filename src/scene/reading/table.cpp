#include "scene/reading/table.h"

#include <fmt/core.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <sstream>
#include <tuple>
#include <utility>

#include "formats/mesh_file.h"

namespace choron {
namespace {

const toml::node& as_node(const void* node) {
    return *static_cast<const toml::node*>(node);
}

std::string_view kind_of(const toml::node& node) {
    if (node.is_number()) return "a number";
    if (node.is_string()) return "text in quotes";
    if (node.is_boolean()) return "true or false";
    if (node.is_array()) return "a list";
    return node.is_table() ? "a table" : "a date or time";
}

/// toml++ takes a call for each part of a dotted key, and sets no limit, so a long one would
/// overflow the stack. This counts a line's dots, but for a number's point and for rows of them.
void refuse_deep_keys(std::string_view text, const std::string& file) {
    constexpr int kMostDots = 100;
    int line = 1;
    int dots = 0;
    bool has_point = false;
    for (std::size_t i = 0; i + 1 < text.size(); ++i) {
        const char before = i > 0 ? text[i - 1] : ' ';
        if (text[i] == '\n') std::tie(line, dots) = std::pair(line + 1, 0);
        if (text[i] == ',' || text[i] == '=' || text[i] == '\n') has_point = false;
        if (text[i] != '.' || before == '.') continue;
        if (is_digit(before) && is_digit(text[i + 1]) && !std::exchange(has_point, true)) continue;
        if (++dots > kMostDots)
            throw Error({file, line}, "this line has over 100 dots that are not decimal points");
    }
}

/// The bytes in the first character of a text that is not empty, or 0 if that is not UTF-8.
std::size_t first_character_size(std::string_view text) {
    const auto byte = [&](std::size_t i) -> unsigned {
        return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    };
    if (byte(0) < 0x80) return 1;
    const auto size =
        static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
    if (size < 2 || size > 4) return 0;
    unsigned code = byte(0) & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        if ((byte(i) & 0xC0U) != 0x80) return 0;
        code = (code << 6U) | (byte(i) & 0x3FU);
    }
    constexpr std::array kLeastCodes{0x80U, 0x800U, 0x10000U};
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= kLeastCodes[size - 2] && code <= 0x10FFFF && !is_surrogate ? size : 0;
}

std::string as_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t size = first_character_size(text);
        result += size > 0 ? text.substr(0, size) : std::string_view("\uFFFD");
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return result;
}

}  // namespace

struct Value::Document {
    std::string file;
    toml::table root;
};

Value::Value(std::shared_ptr<const Document> document, const void* node, std::string key)
    : document_(std::move(document)), node_(node), key_(std::move(key)) {}

double Value::real(Range range) const {
    const toml::node& node = as_node(node_);
    if (!node.is_number()) throw wrong_kind("a number");
    const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                           : node.as_floating_point()->get();
    if (!std::isfinite(value)) throw error(fmt::format("must be a finite number, not {}", value));
    if (value <= 0.0 && range.min > 0.0)
        throw error(fmt::format("must be positive, not {}", value));
    if (value < range.min)
        throw error(fmt::format("must be at least {}, not {}", range.min, value));
    if (value > range.max) throw error(fmt::format("must be at most {}, not {}", range.max, value));
    return value;
}

int Value::integer(Range range) const {
    const double value = real(range);
    if (value != std::floor(value))
        throw error(fmt::format("must be a whole number, not {}", value));
    return static_cast<int>(value);
}

std::string Value::text() const {
    if (const auto* string = as_node(node_).as_string()) return string->get();
    throw wrong_kind("text in quotes");
}

bool Value::flag() const {
    if (const auto* flag = as_node(node_).as_boolean()) return flag->get();
    throw wrong_kind("true or false");
}

bool Value::is_text() const {
    return as_node(node_).is_string();
}

bool Value::is_false() const {
    const auto* boolean = as_node(node_).as_boolean();
    return boolean != nullptr && !boolean->get();
}

std::size_t Value::choice(Names names) const {
    if (const auto index = find_name(text(), names)) return *index;
    throw Error(place(), unknown_name(key_, text(), names));
}

std::vector<Value> Value::list(std::optional<std::size_t> size) const {
    const toml::array* array = as_node(node_).as_array();
    if (array == nullptr)
        throw wrong_kind(size ? fmt::format("a list of {} numbers", *size) : "a list");
    if (size && array->size() != *size) {
        throw error(fmt::format("must be a list of {} numbers, not {}", *size, array->size()));
    }
    std::vector<Value> items;
    for (const toml::node& item : *array) items.push_back({document_, &item, key_});
    return items;
}

std::vector<Value> Value::items() const {
    return as_node(node_).is_array() ? list() : std::vector{*this};
}

Vec4 Value::direction() const {
    const Vec4 given = vector<4>();
    if (given.isZero(0.0)) throw error("must not be zero");
    return given.stableNormalized();
}

Table Value::table() const {
    if (!as_node(node_).is_table()) throw wrong_kind("a table, as in { key = value }");
    return Table(*this);
}

std::vector<Table> Value::tables() const {
    std::vector<Table> result;
    for (const Value& item : items()) result.push_back(item.table());
    return result;
}

Place Value::place() const {
    return {document_->file, std::max(1, static_cast<int>(as_node(node_).source().begin.line))};
}

Error Value::error(std::string_view complaint) const {
    return {place(), fmt::format("{} {}", key_, complaint)};
}

Error Value::wrong_kind(std::string_view wanted) const {
    return error(fmt::format("must be {}, not {}", wanted, kind_of(as_node(node_))));
}

Table Table::parse(std::string_view text, const std::string& file) {
    refuse_deep_keys(text, file);
    try {
        auto document = std::make_shared<Value::Document>(Value::Document{file, toml::parse(text)});
        const toml::node* root = &document->root;
        return Table({std::move(document), root, "the file"});
    } catch (const toml::parse_error& error) {
        const Place place{file, static_cast<int>(error.source().begin.line)};
        if (lowercase(file).ends_with(".toml"))
            throw Error(place, fmt::format("this is not valid TOML. {}", error.description()));
        throw Error(place, fmt::format("this kind of file cannot be read. A scene is .toml, a "
                                       "recording is .chrec, and a mesh is {}",
                                       fmt::join(kMeshEndings, ", ")));
    }
}

void Table::check_version(int newest) const {
    const auto value = find("version");
    if (value && value->integer({1, kStep.max}) > newest) {
        throw value->error(fmt::format("{} needs a newer Choron; this one reads version {}",
                                       value->real(), newest));
    }
}

void Table::allow_only(const std::vector<std::string_view>& keys) const {
    for (const Value& value : values()) {
        if (std::ranges::find(keys, value.key()) != keys.end()) continue;
        throw Error(value.place(), unknown_name("key", value.key(), keys));
    }
}

std::optional<Value> Table::find(std::string_view key) const {
    const toml::node* node = as_node(self_.node_).as_table()->get(key);
    if (node == nullptr) return std::nullopt;
    return Value(self_.document_, node, std::string(key));
}

Value Table::require(std::string_view key) const {
    if (auto value = find(key)) return *value;
    throw self_.error(fmt::format("needs the key \"{}\"", key));
}

std::vector<Value> Table::values() const {
    std::vector<Value> result;
    for (const auto& [key, node] : *as_node(self_.node_).as_table()) {
        result.push_back({self_.document_, &node, std::string(key.str())});
    }
    std::ranges::sort(result, {},
                      [](const Value& value) { return as_node(value.node_).source().begin; });
    return result;
}

std::vector<Table> Table::tables(std::string_view key) const {
    const auto value = find(key);
    return value ? value->tables() : std::vector<Table>();
}

void Table::exclude(std::string_view one, std::string_view other) const {
    if (const auto value = find(other); value && find(one)) {
        throw value->error(fmt::format("and {} say the same thing twice; give only one", one));
    }
}

void Table::read(std::string_view key, double& target, Range range) const {
    if (const auto value = find(key)) target = value->real(range);
}

void Table::read(std::string_view key, std::optional<double>& target, Range range) const {
    if (const auto value = find(key)) target = value->real(range);
}

void Table::read(std::string_view key, int& target, Range range) const {
    if (const auto value = find(key)) target = value->integer(range);
}

void Table::read(std::string_view key, Vec4& target, Range range) const {
    if (const auto value = find(key)) target = value->vector<4>(range);
}

void Table::read(std::string_view key, std::string& target) const {
    if (const auto value = find(key)) target = value->text();
}

void Table::read(std::string_view key, bool& target) const {
    if (const auto value = find(key)) target = value->flag();
}

bool is_utf8(std::string_view text) {
    return as_utf8(text) == text;
}

std::string toml_string(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(as_utf8(text)),
                                   toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string toml_path(const std::string& path) {
    if (is_utf8(path)) return toml_string(path);
    throw Error({as_utf8(path)},
                "a scene cannot name this file, since its path is not UTF-8; use another name for "
                "the file or its folder");
}

}  // namespace choron
