#pragma once

#include <filesystem>
#include <string>

namespace choron {

/// The path from `folder` that a relative URI names, in which "%20" is a space (RFC 3986). Some
/// exporters do not encode their names, so it is the URI as it stands unless that file is there.
std::string path_of_uri(const std::string& uri, const std::filesystem::path& folder);

}  // namespace choron
