choron_layer(output
  SOURCES export_job.cpp file_sequence.cpp gltf_export.cpp recording_copy.cpp rehearsal.cpp slices.cpp tables.cpp
  LAYERS recording
  PRIVATE nlohmann_json::nlohmann_json)
if(CHORON_GRAPHICS)
  target_sources(choron_output PRIVATE film.cpp film_encoder.cpp surface_coder.cpp web_page.cpp)
  target_link_libraries(choron_output PUBLIC choron_render PRIVATE ZLIB::ZLIB)
  file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*.js ${PROJECT_SOURCE_DIR}/web/*.html)
  choron_embed(choron_output web_files ${page})
endif()
