choron_layer(materials HOT
  SOURCES energy.cpp hessian.cpp spline.cpp uniaxial.cpp valanis_landel.cpp
  LAYERS math)
choron_simd_sources(choron_materials energy_kernel.cpp)
