choron_layer(math HOT
  SOURCES bivector.cpp box.cpp decompositions.cpp geodesic.cpp rotation.cpp
  LAYERS base
  PUBLIC Eigen3::Eigen)
