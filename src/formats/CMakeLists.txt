choron_layer(formats
  SOURCES chmesh.cpp csv.cpp gmsh.cpp lines.cpp medit.cpp mesh_file.cpp model_file.cpp numbers.cpp
    obj.cpp off.cpp ply.cpp stl.cpp tetgen.cpp triangle_files.cpp vtk.cpp written_number.cpp
    assimp.cpp base64.cpp colouring.cpp vtk_cells.cpp vtk_xml.cpp g4mf.cpp g4mf_document.cpp gltf.cpp
    uri.cpp
  LAYERS geometry
  PRIVATE ${CSV_LIBRARY} ${B64_LIBRARY} PkgConfig::ASSIMP PkgConfig::STB PkgConfig::ZSTD pugixml::pugixml
    ZLIB::ZLIB nlohmann_json::nlohmann_json)
