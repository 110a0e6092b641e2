choron_layer(gl
  SOURCES context.cpp debug.cpp objects.cpp program.cpp
  LAYERS math
  PUBLIC choron_glad
  PRIVATE PkgConfig::EGL)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
choron_embed(choron_gl shader_files ${shaders})
