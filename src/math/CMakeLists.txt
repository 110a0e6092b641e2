choron_layer(math
  SOURCES bivector.cpp decompositions.cpp rotation.cpp
  LAYERS base
  PUBLIC Eigen3::Eigen)
