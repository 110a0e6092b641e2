choron_layer(snapshot
  SOURCES cutaway.cpp joint_lines.cpp keyframes.cpp outline.cpp snapshot.cpp
    take_snapshot.cpp tracers.cpp view.cpp
  LAYERS bodies)
