choron_layer(linalg
  SOURCES cholesky.cpp packed_factor.cpp sparse.cpp
  LAYERS math
  PRIVATE choron::cholmod)
choron_simd_sources(choron_linalg panel_kernels.cpp)
