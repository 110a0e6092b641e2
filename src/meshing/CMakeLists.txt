choron_layer(meshing
  SOURCES clip.cpp curved.cpp delaunay.cpp fill.cpp generalised_winding.cpp grid_fill.cpp
    implicit.cpp lift.cpp repair.cpp shells.cpp simplify.cpp solidify.cpp star_fill.cpp sweep.cpp
    winding.cpp
  LAYERS geometry
  PRIVATE PkgConfig::QHULL meshoptimizer::meshoptimizer)
