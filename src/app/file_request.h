#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

namespace choron {

/// A file that the person is to choose.
struct FileRequest {
    enum class Purpose : std::uint8_t { kOpen, kModel, kSave };

    Purpose purpose;
    std::function<void(const std::filesystem::path&)> use;
    std::filesystem::path suggestion;  ///< for one that is to be saved
};

}  // namespace choron
