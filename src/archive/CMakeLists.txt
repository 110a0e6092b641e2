choron_layer(archive
  SOURCES archive.cpp block.cpp block_file.cpp body_file.cpp mesh_patch.cpp block_cache.cpp solid_check.cpp
    store_cache.cpp store_joint.cpp store_solid.cpp store_state.cpp
  LAYERS bodies
  PRIVATE PkgConfig::ZSTD ZLIB::ZLIB)
