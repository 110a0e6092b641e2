choron_layer(app
  SOURCES app.cpp bitmap.cpp bodies.cpp controls.cpp edit_session.cpp governor.cpp keymap.cpp
    loader.cpp preferences.cpp replay.cpp sandbox.cpp screen.cpp studio.cpp tour.cpp viewpoint.cpp
    window.cpp
    tools/grab_tool.cpp tools/handle_tool.cpp tools/toolbox.cpp
    panels/bearings.cpp panels/body_list.cpp panels/compass.cpp panels/desk.cpp panels/dialogs.cpp
    panels/edit_panel.cpp panels/modes_panel.cpp
    panels/file_browser.cpp panels/film_panel.cpp panels/flatland.cpp panels/gallery.cpp
    panels/help.cpp panels/hints.cpp panels/import_panel.cpp panels/layout.cpp
    panels/material_panel.cpp panels/overlay.cpp panels/plot.cpp panels/plots_panel.cpp
    panels/poke_card.cpp panels/settings_page.cpp panels/sidebar.cpp panels/stress_card.cpp
    panels/theme.cpp panels/timeline.cpp panels/tool_panel.cpp panels/tool_preview.cpp
    panels/toolbar.cpp panels/tour_panel.cpp panels/track.cpp panels/view_panel.cpp
    panels/w_ruler.cpp panels/widgets.cpp panels/world_panel.cpp
  LAYERS output
  PUBLIC choron::imgui
  PRIVATE glfw PkgConfig::STB)
target_compile_definitions(choron_app PRIVATE GLFW_INCLUDE_NONE)

file(GLOB thumbnails CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/thumbnails/*.jpg)
choron_embed(choron_app thumbnail_files ${thumbnails})
choron_embed(choron_app icon_files ${PROJECT_SOURCE_DIR}/packaging/choron.png)
