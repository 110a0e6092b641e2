#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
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

    explicit G4mfDocument(const std::filesystem::path& path);

    /// An entry of one of the document's lists, such as "meshes".
    const nlohmann::json& item(const char* list, const nlohmann::json& index) const;

    std::vector<double> numbers(const nlohmann::json& accessor);

    Error error(const std::string& cause) const { return {{path_.string()}, cause}; }

    nlohmann::json root;

private:
    void read_chunks(std::string_view bytes);
    std::string unpacked(std::string_view bytes, std::string_view encoding) const;
    std::string read_buffer(std::size_t index) const;

    std::filesystem::path path_;
    std::vector<std::string> chunks_;
    std::map<std::size_t, std::string> buffers_;
};

}  // namespace choron
