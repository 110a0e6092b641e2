choron_layer(linalg HOT
  SOURCES aggregation.cpp approximate_inverse.cpp blas_threads.cpp block_matrix.cpp border.cpp cholesky.cpp
    difference.cpp dissection.cpp multigrid.cpp packed_factor.cpp progressive_factor.cpp sparse.cpp
    sparse_rows.cpp updatable_factor.cpp
  LAYERS math
  PRIVATE choron::cholmod ${CMAKE_DL_LIBS})
choron_simd_sources(choron_linalg panel_kernels.cpp point_sums.cpp)
