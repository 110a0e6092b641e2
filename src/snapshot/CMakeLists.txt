choron_layer(snapshot
  SOURCES film.cpp paint_atlas.cpp painted_slice.cpp
    cutaway.cpp joint_lines.cpp keyframes.cpp outline.cpp snapshot.cpp
    take_snapshot.cpp annotations.cpp view.cpp
  LAYERS bodies)
