#pragma once

#include <array>

#include "app/document_files.h"
#include "app/exporter.h"

namespace choron {

/// Chooses what to export, and how.
class FilmPanel {
public:
    void draw(Exporter& exporter, const Sessions& sessions, bool follows_view,
              DocumentFiles& files);

private:
    std::array<char, 4096> name_{};
    Product product_ = Product::kMp4;
};

}  // namespace choron
