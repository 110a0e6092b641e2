choron_layer(snapshot
  SOURCES cutaway.cpp keyframes.cpp outline.cpp snapshot.cpp take_snapshot.cpp view.cpp
  LAYERS bodies)
