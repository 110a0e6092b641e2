#include "app/panels/film_panel.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "app/panels/shot_panel.h"
#include "app/panels/view_panel.h"
#include "app/panels/widgets.h"
#include "formats/triangle_files.h"

namespace choron {
namespace {

bool is_among(ExportKind kind, std::initializer_list<ExportKind> kinds) {
    return std::ranges::count(kinds, kind) > 0;
}

bool is_film(ExportKind kind) {
    return is_among(kind, {ExportKind::kMp4, ExportKind::kGif, ExportKind::kPngSequence});
}

void choose_shape(Exporter& exporter) {
    FilmOptions& film = exporter.film;
    ui::row("Shape");
    const ui::NarrowFields narrow;
    const float width = ui::share_of_line(kFilmShapes.size() + 1);
    for (const auto& [name, size] : kFilmShapes) {
        if (ui::toggle(std::string(name).c_str(), film.width * size[1] == film.height * size[0], "",
                       width)) {
            std::tie(film.width, film.height) = std::pair(size[0], size[1]);
            exporter.shows_frame = true;
        }
        ImGui::SameLine();
    }
    if (ui::toggle("guide", exporter.shows_frame, "Shows just what the film's frame takes in",
                   width))
        exporter.shows_frame = !exporter.shows_frame;
}

void edit_picture(Exporter& exporter, Display& display, ExportKind kind) {
    FilmOptions& film = exporter.film;
    choose_shape(exporter);
    std::array size{film.width, film.height};
    ui::row("Size");
    ImGui::InputInt2("##size", size.data());
    ui::tip("Width and height, in pixels");
    film.width = std::clamp(size[0], 1, kLargestPicture);
    film.height = std::clamp(size[1], 1, kLargestPicture);

    if (is_film(kind)) {
        double fps = film.fps.value_or(usual_fps(kind == ExportKind::kGif));
        if (ui::slider_row("Frame rate", fps, {1.0, 240.0, "%.4g /s", true},
                           "Ctrl+click to type a value."))
            film.fps = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? std::round(fps) : fps;
    }
    ui::enum_row("Backdrop", display.backdrop, kBackdropNames);
    ui::tip("A transparent one is for PNGs, which then have alpha. It shows white here.");
    choose_overlays("Draw", {Overlay::kRuler, Overlay::kCompass}, display.overlays);
    choose_overlays("##more", {Overlay::kReadout, Overlay::kLabels}, display.overlays);
    ui::row("Tools");
    ImGui::Checkbox("blade", &film.shows_blades);
    ImGui::SameLine();
    ImGui::Checkbox("cursor", &film.shows_cursor);
}

void edit_options(Exporter& exporter, Display& display, ExportKind kind) {
    if (is_film(kind) || kind == ExportKind::kScreenshot) edit_picture(exporter, display, kind);
    if (is_among(kind, {ExportKind::kSlice, ExportKind::kSliceSequence}))
        ui::choice_row("Format", exporter.slice_format, kTriangleFileEndings);
    if (is_among(kind, {ExportKind::kSliceSequence, ExportKind::kVertices, ExportKind::kTotals})) {
        double every = exporter.every;
        ui::slider_row("Every", every, {1.0, 60.0, "%.0f steps"}, "Leaves out the steps between.");
        exporter.every = static_cast<int>(std::lround(every));
    }
}

std::string describe_contents(const Sessions& sessions, bool follows_view, ExportKind kind) {
    if (is_among(kind, {ExportKind::kScreenshot, ExportKind::kSlice, ExportKind::kScene}))
        return "This moment, as you see it";
    if (sessions.replay() == nullptr)
        return fmt::format("The last {:.0f} s",
                           sessions.live().recorder().status().recent.duration());

    const Replay& replay = *sessions.replay();
    const Recording& whole = replay.recording();
    const bool has_shots =
        !replay.film().shots.empty() &&
        (is_film(kind) || is_among(kind, {ExportKind::kWebPage, ExportKind::kGltf}));
    std::string words =
        has_shots ? fmt::format("The shots, which last {:.1f} s", replay.film().duration())
                  : fmt::format("From {:.2f} to {:.2f} s", whole.time_of(replay.first()),
                                whole.time_of(replay.last()));
    if (is_film(kind) && replay.speed() != 1.0)
        words += fmt::format(", at {:g}× speed", replay.speed());
    if (!follows_view && !has_shots && (is_film(kind) || kind == ExportKind::kSliceSequence))
        words += ", in the present view";
    return words;
}

}  // namespace

void FilmPanel::draw(const ToolContext& context, Exporter& exporter, Messages& messages) {
    const auto& [sessions, editor, selection, viewer, files] = context;
    draw_shots(context, exporter, messages);
    ui::heading("Export");
    ui::row("Name");
    if (ImGui::InputTextWithHint("##name", "after the scene", name_.data(), name_.size()))
        exporter.name = name_.data();
    ui::mark("Name");
    ui::tip("For recordings and exports. It may have a folder in front, and needs no ending.");
    ui::enum_row("Make", kind_, kExportNames);
    edit_options(exporter, viewer.display, kind_);

    ImGui::Spacing();
    if (ui::button("Export", "", ui::share_of_line(1))) exporter.make(kind_);
    ui::paragraph(fmt::format("{}, to {}",
                              describe_contents(sessions, viewer.is_following(), kind_),
                              exporter.file_for(kind_).string()));

    const std::filesystem::path& recorded = exporter.recording_file();
    if (recorded.empty() || sessions.live().recorder().status().seconds_in_file) return;
    ImGui::Spacing();
    if (ui::button("Open the last recording", recorded.string(), ui::share_of_line(1)))
        files.open(recorded.string());
}

}  // namespace choron
