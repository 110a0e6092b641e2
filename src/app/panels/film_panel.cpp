#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "app/panels/film_panel.h"
#include "app/panels/widgets.h"
#include "formats/triangle_files.h"

namespace choron {
namespace {

bool is_among(Product product, std::initializer_list<Product> products) {
    return std::ranges::count(products, product) > 0;
}

bool is_film(Product product) {
    return is_among(product, {Product::kMp4, Product::kGif, Product::kPngSequence});
}

void edit_picture(FilmOptions& film, Product product) {
    std::array size{film.width, film.height};
    ui::row("Size");
    ImGui::InputInt2("##size", size.data());
    ui::tip("Width and height, in pixels");
    film.width = std::clamp(size[0], 1, kLargestPicture);
    film.height = std::clamp(size[1], 1, kLargestPicture);

    if (is_film(product)) {
        double fps = film.fps.value_or(usual_fps(product == Product::kGif));
        if (ui::slider_row("Frame rate", fps, {1.0, 240.0, "%.4g /s", true},
                           "Ctrl+click to type a value."))
            film.fps = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? std::round(fps) : fps;
    }
    ui::row("Show");
    ImGui::Checkbox("blade", &film.shows_blades);
    ImGui::SameLine();
    ImGui::Checkbox("cursor", &film.shows_cursor);
}

void edit_options(Exporter& exporter, Product product) {
    if (is_film(product) || product == Product::kScreenshot) edit_picture(exporter.film, product);
    if (is_among(product, {Product::kSlice, Product::kSliceSequence}))
        ui::choice_row("Format", exporter.slice_format, kTriangleFileEndings);
    if (is_among(product, {Product::kSliceSequence, Product::kVertices, Product::kTotals})) {
        double every = exporter.every;
        ui::slider_row("Every", every, {1.0, 60.0, "%.0f steps"}, "Leaves out the steps between.");
        exporter.every = static_cast<int>(std::lround(every));
    }
}

std::string subject(const Sessions& sessions, bool follows_view, Product product) {
    if (is_among(product, {Product::kScreenshot, Product::kSlice, Product::kScene}))
        return "This moment, as you see it";
    if (sessions.replay() == nullptr)
        return fmt::format("The last {:.0f} s",
                           sessions.live().recorder().status().recent.duration());

    const Replay& replay = *sessions.replay();
    const Recording& whole = replay.recording();
    std::string words = fmt::format("From {:.2f} to {:.2f} s", whole.time_of(replay.first()),
                                    whole.time_of(replay.last()));
    if (is_film(product) && replay.speed() != 1.0)
        words += fmt::format(", at {:g}× speed", replay.speed());
    if (!follows_view && (is_film(product) || product == Product::kSliceSequence))
        words += ", in the present view";
    return words;
}

}  // namespace

void FilmPanel::draw(Exporter& exporter, const Sessions& sessions, bool follows_view,
                     DocumentFiles& files) {
    ui::row("Name");
    if (ImGui::InputTextWithHint("##name", "after the scene", name_.data(), name_.size()))
        exporter.name = name_.data();
    ui::mark("Name");
    ui::tip("For recordings and exports. It may have a folder in front, and needs no ending.");
    ui::enum_row("Make", product_, kProductNames);
    edit_options(exporter, product_);

    ImGui::Spacing();
    if (ui::button("Export", "", ui::share_of_line(1))) exporter.make(product_);
    ui::paragraph(fmt::format("{}, to {}", subject(sessions, follows_view, product_),
                              exporter.file_for(product_).string()));

    const std::filesystem::path& recorded = exporter.recording_file();
    if (recorded.empty() || sessions.live().recorder().status().seconds_in_file) return;
    ImGui::Spacing();
    if (ui::button("Open the last recording", recorded.string(), ui::share_of_line(1)))
        files.open(recorded.string());
}

}  // namespace choron
