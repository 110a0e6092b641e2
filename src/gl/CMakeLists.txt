choron_layer(gl
  SOURCES context.cpp debug.cpp objects.cpp program.cpp
  LAYERS math
  PUBLIC choron_glad
  PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(choron_gl SYSTEM PRIVATE ${EGL_INCLUDE_DIRS})

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
choron_embed(choron_gl shader_files ${shaders})
