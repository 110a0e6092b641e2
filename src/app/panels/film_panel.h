#pragma once

#include <array>

#include "app/exporter.h"
#include "app/tools/tool.h"

namespace choron {

/// Chooses what to export and how, and edits the shots.
class FilmPanel {
public:
    void draw(const ToolContext& context, Exporter& exporter, Messages& messages);

private:
    std::array<char, 4096> name_{};
    ExportKind kind_ = ExportKind::kMp4;
};

}  // namespace choron
