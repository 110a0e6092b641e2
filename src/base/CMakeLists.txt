choron_layer(base
  SOURCES child_process.cpp error.cpp files.cpp notices.cpp parallel.cpp simd.cpp text.cpp timing.cpp worker.cpp
  PUBLIC fmt::fmt
  PRIVATE TBB::tbb choron::highway)
