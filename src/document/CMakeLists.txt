choron_layer(document
  SOURCES amendment.cpp arranging.cpp autosave.cpp body_edits.cpp clearance.cpp document.cpp
    joint_edits.cpp model_edits.cpp restating.cpp scene_text.cpp set_up.cpp table_text.cpp
    toml_layout.cpp world_edits.cpp
  LAYERS scene)
