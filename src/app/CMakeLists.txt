# Each tool is one file here, and one line of tools/tool_table.h.
file(GLOB tools CONFIGURE_DEPENDS tools/*.cpp)
choron_layer(app
  SOURCES actions.cpp app.cpp bitmap.cpp controls.cpp depth_range.cpp document_files.cpp
    exporter.cpp governor.cpp keymap.cpp lesson_progress.cpp loader.cpp messages.cpp preferences.cpp
    scene_editor.cpp screen.cpp selection.cpp viewer.cpp viewpoint.cpp window.cpp
    sessions/live_session.cpp sessions/montage.cpp
    sessions/motion_editor.cpp sessions/replay.cpp sessions/sessions.cpp
    ${tools}
    panels/bearings.cpp panels/body_list.cpp panels/compass.cpp panels/dialogs.cpp
    panels/edit_panel.cpp panels/fields.cpp panels/file_browser.cpp panels/film_panel.cpp
    panels/flatland.cpp panels/gallery.cpp panels/help.cpp panels/hints.cpp panels/inspector.cpp
    panels/joint_options.cpp panels/joints_panel.cpp panels/layout.cpp panels/lesson_card.cpp
    panels/material_panel.cpp panels/menus.cpp panels/modes_panel.cpp panels/overlay.cpp
    panels/picture_marks.cpp panels/plot.cpp panels/plots_panel.cpp panels/poke_card.cpp
    panels/settings_page.cpp panels/shape_options.cpp panels/sidebar.cpp panels/stress_card.cpp
    panels/theme.cpp panels/thumbnail.cpp panels/timeline.cpp panels/toolbar.cpp panels/track.cpp
    panels/shot_panel.cpp panels/shot_track.cpp panels/time_scale.cpp
    panels/ui.cpp panels/view_panel.cpp panels/w_ruler.cpp panels/widgets.cpp panels/world_panel.cpp
  LAYERS document output
  PUBLIC choron::imgui
  PRIVATE glfw PkgConfig::STB)
target_compile_definitions(choron_app PRIVATE GLFW_INCLUDE_NONE)

file(GLOB thumbnails CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/thumbnails/*.jpg)
choron_embed(choron_app thumbnail_files ${thumbnails})
file(GLOB palette CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/palette/*.toml)
choron_embed(choron_app palette_files ${palette})
choron_embed(choron_app icon_files ${PROJECT_SOURCE_DIR}/packaging/choron.png)
