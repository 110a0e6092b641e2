set(threads parallel.cpp)
if(CHORON_SANITIZE MATCHES thread)
  set(threads ${PROJECT_SOURCE_DIR}/tests/support/plain_threads.cpp)
endif()

choron_layer(base
  SOURCES child_process.cpp error.cpp files.cpp notices.cpp simd.cpp text.cpp timing.cpp worker.cpp
    ${threads}
  PUBLIC fmt::fmt
  PRIVATE TBB::tbb choron::highway)
