// VTK's XML files: an unstructured grid (.vtu), or polygons (.vtp).

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>

#include "base/text.h"
#include "formats/base64.h"
#include "formats/numbers.h"
#include "formats/vtk_cells.h"

namespace choron {
namespace {

constexpr double kMostVtkBytes = 256 << 20;

/// The numbers of a file's arrays, which are text, base64 or raw bytes, and may be deflated.
class VtkArrays {
public:
    /// Raw bytes are no XML, so all that is appended is cut off first.
    VtkArrays(std::string_view bytes, std::string file) : file_(std::move(file)), xml_(bytes) {
        if (const std::size_t tag = bytes.find("<AppendedData"); tag != std::string_view::npos) {
            const std::size_t start = std::min(bytes.find('_', tag), bytes.size() - 1);
            appended_ = bytes.substr(start + 1);
            xml_ = fmt::format("{}</AppendedData></VTKFile>", bytes.substr(0, start));
        }
        const pugi::xml_parse_result result =
            document_.load_buffer(xml_.data(), xml_.size(), pugi::parse_default & ~pugi::parse_eol);
        if (!result)
            throw Error(place_at(result.offset),
                        fmt::format("this is not well-formed XML, or is cut off: {}",
                                    result.description()));
        if (!root()) throw Error({file_, 1}, "there is no <VTKFile>, so this is not a VTK file");
        for (const pugi::xpath_node& found : document_.select_nodes("//DataArray/@offset"))
            offsets_.insert(found.attribute().as_ullong());
    }

    pugi::xml_node root() const { return document_.child("VTKFile"); }
    Place place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }

    std::vector<double> numbers(pugi::xml_node array) {
        std::vector<double> values;
        if (lowercase(array.attribute("format").as_string("ascii")) == "ascii") {
            try {
                Lines lines(array.text().get(), "");
                lines.flows = true;
                while (lines.has_word() || lines.next())
                    values.push_back(lines.real("a finite number"));
            } catch (const Error&) {
                throw Error(
                    place_of(array),
                    fmt::format("number {} of this array is not a finite one", values.size() + 1));
            }
            return values;
        }
        const NumberType type =
            NumberType::named(lowercase(array.attribute("type").value()), place_of(array));
        const std::string bytes = unpacked(stored(array), array);
        values.resize(bytes.size() / type.size);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = decode(std::string_view(bytes).substr(i * type.size), type, order());
        if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
            return values;
        throw Error(place_of(array), "a number of this array is not finite");
    }

private:
    Place place_at(std::ptrdiff_t offset) const {
        return {file_, 1 + static_cast<int>(std::ranges::count(
                               std::string_view(xml_).substr(0, std::max(0L, offset)), '\n'))};
    }

    Encoding order() const {
        return lowercase(root().attribute("byte_order").value()) == "bigendian"
                   ? Encoding::kBigEndian
                   : Encoding::kLittleEndian;
    }

    std::string stored(pugi::xml_node array) const {
        if (!array.attribute("offset")) return from_base64(array.text().get());
        const std::size_t offset = array.attribute("offset").as_ullong();
        const auto next = offsets_.upper_bound(offset);
        const std::string_view own =
            appended_.substr(std::min(offset, appended_.size()),
                             next == offsets_.end() ? std::string_view::npos : *next - offset);
        return lowercase(root().child("AppendedData").attribute("encoding").value()) == "raw"
                   ? std::string(own)
                   : from_base64(own.substr(0, own.find('<')));
    }

    /// The header is a size; or else the number of blocks, the size of one and of the last, and
    /// each one's packed size.
    std::string unpacked(std::string_view bytes, pugi::xml_node array) {
        const auto take = [&](double size) {
            if (size > static_cast<double>(bytes.size()))
                throw Error(place_of(array), "this array's data is cut off");
            const std::string_view part = bytes.substr(0, static_cast<std::size_t>(size));
            bytes.remove_prefix(part.size());
            return part;
        };
        const NumberType word =
            lowercase(root().attribute("header_type").value()) == "uint64" ? kUint64 : kUint32;
        const auto next_word = [&] {
            return decode(take(static_cast<double>(word.size)), word, order());
        };
        const std::string compressor = lowercase(root().attribute("compressor").value());
        if (compressor.empty()) return std::string(take(counted(next_word(), array)));
        if (compressor != "vtkzlibdatacompressor")
            throw Error(place_of(root()),
                        "only ZLib's compression can be read; save it with that, or with none");

        const double blocks = next_word();
        const double full = next_word();
        const double last = next_word();
        std::vector<double> sizes;
        while (static_cast<double>(sizes.size()) < blocks) sizes.push_back(next_word());
        std::string plain;
        for (const double& size : sizes) {
            const std::string_view block = take(size);
            auto length = static_cast<uLongf>(
                counted(&size == &sizes.back() && last > 0.0 ? last : full, array));
            const std::size_t start = plain.size();
            plain.resize(start + length);
            if (uncompress(reinterpret_cast<Bytef*>(&plain[start]), &length,
                           reinterpret_cast<const Bytef*>(block.data()), block.size()) != Z_OK ||
                start + length != plain.size())
                throw Error(place_of(array), "this array's compressed data is damaged");
        }
        return plain;
    }

    /// Adds to what has been unpacked, and throws if that is too much.
    double counted(double size, pugi::xml_node array) {
        bytes_so_far_ += size;
        if (bytes_so_far_ > kMostVtkBytes)
            throw Error(place_of(array), "the arrays are damaged, or unpack to over 256 MiB");
        return size;
    }

    std::string file_;
    std::string xml_;
    std::string_view appended_;
    pugi::xml_document document_;
    std::set<std::size_t> offsets_;
    double bytes_so_far_ = 0.0;
};

class VtkXmlReader {
public:
    explicit VtkXmlReader(VtkArrays& arrays) : arrays_(arrays) {}

    ModelFile read() && {
        const pugi::xpath_node_set pieces =
            arrays_.root().select_nodes("UnstructuredGrid/Piece | PolyData/Piece");
        if (pieces.empty())
            throw Error(arrays_.place_of(arrays_.root()),
                        "only an UnstructuredGrid or a PolyData can be read");
        for (const pugi::xpath_node& found : pieces) {
            const pugi::xml_node piece = found.node();
            read_points(piece);
            read_cells(piece.child("Cells"), std::nullopt);
            read_cells(piece.child("Polys"), kVtkPolygon);
            read_cells(piece.child("Strips"), kVtkStrip);
        }
        model_.colour_by_vertex(swatches_);
        return std::move(model_);
    }

private:
    /// Pieces repeat the points on their seams.
    void read_points(pugi::xml_node piece) {
        for (int i = static_cast<int>(seams_.size()); i < std::ssize(model_.vertices); ++i)
            seams_.emplace(
                std::array{model_.vertices[i].x(), model_.vertices[i].y(), model_.vertices[i].z()},
                i);
        const std::vector<double> x = arrays_.numbers(piece.child("Points").child("DataArray"));
        if (x.size() % 3 != 0 || x.size() / 3 != piece.attribute("NumberOfPoints").as_ullong())
            throw Error(
                arrays_.place_of(piece),
                fmt::format("its {} coordinates are not three for each of its points", x.size()));
        const pugi::xml_node colours =
            piece.select_node("PointData/DataArray[@type='UInt8' and @NumberOfComponents>2]")
                .node();
        const std::vector<double> rgb = arrays_.numbers(colours);
        const std::size_t stride = colours.attribute("NumberOfComponents").as_uint();
        vertex_of_.clear();
        for (std::size_t i = 0; 3 * i < x.size(); ++i) {
            const auto seam = seams_.find({x[3 * i], x[3 * i + 1], x[3 * i + 2]});
            vertex_of_.push_back(seam != seams_.end() ? seam->second
                                                      : static_cast<int>(model_.vertices.size()));
            if (seam != seams_.end()) continue;
            model_.vertices.emplace_back(x[3 * i], x[3 * i + 1], x[3 * i + 2], 0.0);
            Swatch& swatch = swatches_.emplace_back();
            if (stride * i + 2 < rgb.size())
                swatch.tint = (Eigen::Array3d(&rgb[stride * i]) / 255.0).cast<float>();
        }
    }

    void read_cells(pugi::xml_node cells, std::optional<int> one_type) {
        if (!cells) return;
        const Place place = arrays_.place_of(cells);
        const auto array = [&](const char* name) {
            return arrays_.numbers(cells.find_child_by_attribute("DataArray", "Name", name));
        };
        std::vector<int> nodes;
        for (const double index : array("connectivity")) {
            if (index < 0.0 || index >= static_cast<double>(vertex_of_.size()))
                throw Error(place, fmt::format("vertex index {} is out of range: there are {}",
                                               index, vertex_of_.size()));
            nodes.push_back(vertex_of_[static_cast<std::size_t>(index)]);
        }
        const std::vector<double> ends = array("offsets");
        const std::vector<double> types =
            one_type ? std::vector<double>(ends.size(), *one_type) : array("types");
        if (types.size() != ends.size() || !std::ranges::is_sorted(ends) ||
            (ends.empty() ? 0.0 : ends.back()) != static_cast<double>(nodes.size()))
            throw Error(place, "the cells' offsets, types and connectivity do not agree");
        for (std::size_t start = 0, i = 0; i < ends.size(); ++i) {
            const auto end = static_cast<std::size_t>(std::max(0.0, ends[i]));
            add_vtk_cell(std::llround(std::clamp(types[i], -1.0, 256.0)),
                         std::span(nodes).subspan(start, end - start), place, model_);
            start = end;
        }
    }

    VtkArrays& arrays_;
    ModelFile model_;
    std::vector<Swatch> swatches_;  ///< of the vertices
    std::vector<int> vertex_of_;    ///< each point of this piece
    std::multimap<std::array<double, 3>, int> seams_;
};

}  // namespace

ModelFile read_vtk_xml(std::string_view bytes, const std::string& file) {
    VtkArrays arrays(bytes, file);
    return VtkXmlReader(arrays).read();
}

}  // namespace choron
