choron_layer(snapshot
  SOURCES cutaway.cpp keyframes.cpp outline.cpp snapshot.cpp view.cpp
  LAYERS geometry)
