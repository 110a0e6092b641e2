choron_layer(materials HOT
  SOURCES energy.cpp hessian.cpp spline.cpp uniaxial.cpp valanis_landel.cpp
  LAYERS math)
choron_simd_sources(choron_materials energy_kernel.cpp)
# Clang's `flatten` goes one call deep, and would leave each sum and product in a model a call.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT CHORON_SANITIZE)
  set_source_files_properties(energy_kernel.cpp PROPERTIES
    COMPILE_OPTIONS "-mllvm;-inline-threshold=100000")
endif()
