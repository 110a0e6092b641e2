choron_layer(snapshot
  SOURCES keyframes.cpp snapshot.cpp view.cpp
  LAYERS geometry)
