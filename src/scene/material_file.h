#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "materials/material.h"
#include "scene/writing.h"

namespace choron {

/// A built-in material file.
struct Preset {
    std::string_view text;
    std::string description;
    Material material;
};

/// Both are in the same order.
const std::vector<std::string_view>& preset_names();
const std::vector<Preset>& presets();

/// A preset or a model by its name, or else a material file. `origin` is where it was named, to
/// which a path is relative; it is empty for the command line.
Material load_material(const std::string& source, const Place& origin = {});

Keys material_keys(const Material& material);

std::string material_file_text(const Material& material, const std::string& description);

}  // namespace choron
