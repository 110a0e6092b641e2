choron_layer(base
  SOURCES error.cpp files.cpp parallel.cpp simd.cpp text.cpp timing.cpp
  PUBLIC fmt::fmt
  PRIVATE TBB::tbb choron::highway)
