choron_layer(meshing
  SOURCES curved.cpp delaunay.cpp fill.cpp implicit.cpp lift.cpp repair.cpp shells.cpp simplify.cpp
    grid_fill.cpp soft_winding.cpp solidify.cpp star_fill.cpp sweep.cpp winding.cpp
  LAYERS geometry
  PRIVATE PkgConfig::QHULL meshoptimizer::meshoptimizer)
