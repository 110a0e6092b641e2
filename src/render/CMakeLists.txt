choron_layer(render
  SOURCES arrow_painter.cpp bearings.cpp brush.cpp camera.cpp capture.cpp contact_shadow.cpp
    corners.cpp cutaway_painter.cpp gesture_painter.cpp ghost_painter.cpp gpu_skins.cpp
    gpu_slicer.cpp gpu_timer.cpp legend.cpp overlay_painter.cpp palette.cpp panes.cpp
    projection_painter.cpp renderer.cpp selection_outline.cpp stage.cpp targets.cpp
    text_painter.cpp wire_painter.cpp
  LAYERS gl snapshot
  PRIVATE PkgConfig::STB glm::glm)

choron_embed(choron_render font_files ${CHORON_FONT})
