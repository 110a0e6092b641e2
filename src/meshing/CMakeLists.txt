choron_layer(meshing
  SOURCES curved.cpp delaunay.cpp fill.cpp implicit.cpp lift.cpp repair.cpp shells.cpp simplify.cpp
    sweep.cpp winding.cpp
  LAYERS geometry
  PRIVATE PkgConfig::QHULL meshoptimizer::meshoptimizer)
