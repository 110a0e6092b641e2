#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace choron {

/// A G4MF file's JSON, and the numbers that its accessors name. Besides `Error`, all of this may
/// throw `nlohmann::json::exception`.
class G4mfDocument {
public:
    static constexpr std::string_view kDataPrefix = "data:application/octet-stream;base64,";

    /// Throws unless it is a 4D one that requires no extension. Its URIs start from `path`'s
    /// folder.
    G4mfDocument(std::string_view bytes, std::filesystem::path path);

    /// An entry of one of the document's lists, such as "meshes".
    const nlohmann::json& item(const char* list, const nlohmann::json& index) const;

    std::vector<double> numbers(const nlohmann::json& accessor);

    /// The file that an entry with a "uri" names, unless its data is in this one.
    std::optional<std::filesystem::path> file_of(const nlohmann::json& entry) const;

    /// What an entry with a "uri" or a "bufferView" refers to.
    std::string bytes_of(const nlohmann::json& entry);

    const std::filesystem::path& path() const { return path_; }
    Error error(const std::string& cause) const { return {{path_.string()}, cause}; }

    nlohmann::json root;

private:
    void read_chunks(std::string_view bytes);
    std::string unpacked(std::string_view bytes, std::string_view encoding) const;
    void check_asset() const;
    std::string read_uri(const nlohmann::json& entry) const;
    std::string read_buffer(std::size_t index) const;
    std::string_view read_view(const nlohmann::json& index);

    std::filesystem::path path_;
    std::vector<std::string> chunks_;
    std::optional<std::size_t> json_chunk_;
    std::map<std::size_t, std::string> buffers_;
};

}  // namespace choron
