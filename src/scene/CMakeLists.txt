choron_layer(scene
  SOURCES body_spec.cpp commands.cpp import.cpp live_simulation.cpp load.cpp material_file.cpp
    region.cpp report.cpp save.cpp scene.cpp scripted_gesture.cpp simulation.cpp writing.cpp
    painting.cpp stance.cpp reading/lesson_reader.cpp reading/shot_reader.cpp
    reading/body_reader.cpp reading/curved_reader.cpp reading/event_reader.cpp
    reading/joint_reader.cpp reading/material_reader.cpp reading/scene_reader.cpp
    reading/shape_reader.cpp reading/table.cpp reading/view_reader.cpp
  LAYERS archive formats meshing snapshot world
  PRIVATE tomlplusplus::tomlplusplus)

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
choron_embed(choron_scene built_in_scene_files ${scenes})
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/materials/*.toml)
choron_embed(choron_scene preset_files ${presets})
