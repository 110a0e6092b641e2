// Gmsh's MSH 2.2 and 4.1, as text or binary, and 4.0 as text.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

struct GmshType {
    int dimension;
    std::size_t corners;
    std::size_t nodes;
};

/// Gmsh's element types, from 1.
constexpr std::array<GmshType, 31> kGmshTypes{{
    {1, 2, 2},  {2, 3, 3},  {2, 4, 4},  {3, 4, 4},  {3, 8, 8},  {3, 6, 6},  {3, 5, 5},  {1, 2, 3},
    {2, 3, 6},  {2, 4, 9},  {3, 4, 10}, {3, 8, 27}, {3, 6, 18}, {3, 5, 14}, {0, 1, 1},  {2, 4, 8},
    {3, 8, 20}, {3, 6, 15}, {3, 5, 13}, {2, 3, 9},  {2, 3, 10}, {2, 3, 12}, {2, 3, 15}, {2, 3, 15},
    {2, 3, 21}, {1, 2, 4},  {1, 2, 5},  {1, 2, 6},  {3, 4, 20}, {3, 4, 35}, {3, 4, 56},
}};

class GmshReader {
public:
    explicit GmshReader(Lines& lines) : lines_(lines), numbers_{lines} {}

    ModelFile read() {
        skip_to({"$meshformat"}, R"(no line says "$MeshFormat", so this is not a Gmsh file)");
        read_format();
        const std::string section =
            skip_to({"$nodes", "$parametricnodes"}, R"(the file is cut off before "$Nodes")");
        version_ < 4.0 ? read_node_list(section == "$parametricnodes") : read_node_blocks();
        skip_to({"$elements"}, R"(the file is cut off before "$Elements")");
        version_ < 4.0 ? read_element_list() : read_element_blocks();
        skip_to({"$endelements"}, R"(the file is cut off before "$EndElements")");
        return std::move(model_);
    }

private:
    bool is_text() const { return numbers_.encoding == Encoding::kText; }
    long long integer(std::string_view what) const { return numbers_.integer(kInt32, what); }
    long long count(std::string_view what) const { return numbers_.count(size_type_, what); }
    long long tag() const { return numbers_.integer(size_type_, "a tag"); }

    /// Returns the one that it found.
    std::string skip_to(std::initializer_list<std::string_view> sections,
                        const std::string& otherwise) {
        lines_.flows = true;
        while (lines_.next()) {
            std::string word = lines_.keyword();
            if (std::ranges::count(sections, word) > 0) return word;
        }
        throw lines_.error(otherwise);
    }

    void read_format() {
        version_ = lines_.real("the format's version");
        const bool is_binary = lines_.integer("0 for text or 1 for binary") != 0;
        const bool is_wide = lines_.integer("the size of a number") == 8;
        if (version_ < 2.0 || version_ > 4.1 || (version_ >= 3.0 && version_ < 4.0) ||
            (version_ == 4.0 && is_binary)) {
            throw lines_.error(
                fmt::format("this is version {} of the format; save it as 2.2 or 4.1", version_));
        }
        if (version_ > 4.0 && is_wide) size_type_ = kUint64;
        if (!is_binary) return;
        const bool is_little = decode(lines_.bytes(4), kInt32) == 1.0;
        numbers_.encoding = is_little ? Encoding::kLittleEndian : Encoding::kBigEndian;
    }

    /// A parametric node has u on a curve, u v on a surface, and from 4.1 on u v w in a volume.
    void skip_parameters(long long dimension) const {
        if (dimension > (version_ > 4.0 ? 3 : 2)) return;
        for (long long i = 0; i < dimension; ++i) numbers_.any(kFloat64);
    }

    void read_node_list(bool is_parametric) {
        for (long long left = lines_.count("the number of nodes"); left > 0; --left) {
            tags_.add(tag(), lines_);
            model_.vertices.push_back(numbers_.point());
            if (is_parametric) skip_parameters(read_entity());
        }
    }

    /// Returns its dimension, which only 4.0 puts after its tag.
    long long read_entity() const {
        if (version_ == 4.0) integer("an entity");
        const long long dimension = integer("a dimension");
        if (version_ != 4.0) integer("an entity");
        return dimension;
    }

    /// Returns the number of blocks.
    long long read_totals() const {
        const long long blocks = count("the number of blocks");
        count("the number of nodes or elements");
        for (int i = 0; i < 2 && version_ > 4.0; ++i) tag();
        return blocks;
    }

    void read_node_blocks() {
        for (long long blocks = read_totals(); blocks > 0; --blocks) {
            const long long dimension = read_entity();
            const bool is_parametric = integer("0 or 1") != 0;
            const long long nodes = count("the number of nodes");
            const bool has_tags_first = version_ > 4.0;
            for (long long i = 0; has_tags_first && i < nodes; ++i) tags_.add(tag(), lines_);
            for (long long i = 0; i < nodes; ++i) {
                if (!has_tags_first) tags_.add(tag(), lines_);
                model_.vertices.push_back(numbers_.point());
                if (is_parametric) skip_parameters(dimension);
            }
        }
    }

    GmshType read_type() const {
        const long long type = integer("an element type");
        if (type >= 1 && type <= std::ssize(kGmshTypes)) return kGmshTypes[type - 1];
        throw lines_.error(
            fmt::format("element type {} is not known; mesh with an order of 5 or less", type));
    }

    void read_element(const GmshType& type, long long labels) {
        for (long long i = 0; i < labels; ++i) tag();
        std::vector<int> nodes(type.nodes);
        for (int& node : nodes) node = tags_.index_of(tag(), lines_);
        model_.add_cell(type.dimension, type.corners, nodes, lines_.place());
    }

    /// In a binary file, a run of elements shares its type and its number of labels.
    void read_element_list() {
        for (long long left = lines_.count("the number of elements"); left > 0;) {
            if (is_text()) tag();
            const GmshType type = read_type();
            const long long run = is_text() ? 1 : count("the number of elements");
            const long long labels = count("the number of labels") + (is_text() ? 0 : 1);
            for (long long i = 0; i < run; ++i) read_element(type, labels);
            left -= run;
        }
    }

    void read_element_blocks() {
        for (long long blocks = read_totals(); blocks > 0; --blocks) {
            read_entity();
            const GmshType type = read_type();
            for (long long left = count("the number of elements"); left > 0; --left)
                read_element(type, 1);
        }
    }

    Lines& lines_;
    Numbers numbers_;
    double version_ = 0.0;
    NumberType size_type_ = kInt32;
    VertexNumbers tags_;
    ModelFile model_;
};

}  // namespace

ModelFile read_gmsh(Lines lines) {
    return GmshReader(lines).read();
}

}  // namespace choron
