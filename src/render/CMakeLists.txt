choron_layer(render
  SOURCES arrow_painter.cpp bearings.cpp brush.cpp overlay_painter.cpp selection_outline.cpp
    camera.cpp text_painter.cpp capture.cpp contact_shadow.cpp context.cpp corners.cpp
    cutaway_painter.cpp gesture_painter.cpp ghost_painter.cpp gl_debug.cpp gl_objects.cpp
    gpu_skins.cpp gpu_slicer.cpp gpu_timer.cpp legend.cpp palette.cpp panes.cpp program.cpp
    projection_painter.cpp renderer.cpp stage.cpp targets.cpp wire_painter.cpp
  LAYERS snapshot
  PUBLIC choron_glad
  PRIVATE PkgConfig::EGL PkgConfig::STB glm::glm)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
choron_embed(choron_render shader_files ${shaders})
choron_embed(choron_render font_files ${CHORON_FONT})
