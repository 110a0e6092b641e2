choron_layer(render
  SOURCES camera.cpp capture.cpp context.cpp gesture_painter.cpp gpu_slicer.cpp program.cpp
    renderer.cpp stage.cpp targets.cpp
  LAYERS snapshot
  PUBLIC choron_glad
  PRIVATE PkgConfig::EGL PkgConfig::STB glm::glm)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
choron_embed(choron_render shader_files ${shaders})
