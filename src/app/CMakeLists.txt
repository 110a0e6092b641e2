choron_layer(app
  SOURCES app.cpp controls.cpp loader.cpp replay.cpp sandbox.cpp studio.cpp viewpoint.cpp window.cpp
    tools/grab_tool.cpp tools/toolbox.cpp
    panels/dialogs.cpp panels/file_browser.cpp panels/film_panel.cpp
    panels/import_panel.cpp panels/help.cpp panels/material_panel.cpp
    panels/overlay.cpp panels/plot.cpp panels/poke_card.cpp panels/scene_panel.cpp
    panels/sidebar.cpp panels/stress_card.cpp panels/theme.cpp panels/timeline.cpp
    panels/tool_panel.cpp panels/tool_preview.cpp panels/track.cpp panels/view_panel.cpp
    panels/widgets.cpp panels/world_panel.cpp
  LAYERS output
  PRIVATE PkgConfig::IMGUI glfw)
target_compile_definitions(choron_app PRIVATE GLFW_INCLUDE_NONE)
choron_embed(choron_app font_files ${CHORON_FONT})
