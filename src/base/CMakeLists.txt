set(threads parallel.cpp)
if(CHORON_SANITIZE MATCHES thread)
  set(threads ${PROJECT_SOURCE_DIR}/tests/support/plain_threads.cpp)
endif()

choron_layer(base
  SOURCES atomic_file.cpp background.cpp child_process.cpp error.cpp files.cpp input_guard.cpp
    memory.cpp notices.cpp serial_meter.cpp simd.cpp text.cpp timing.cpp worker.cpp write_lock.cpp
    ${threads}
  PUBLIC fmt::fmt
  PRIVATE TBB::tbb choron::highway)
