# A project that uses Choron: an installed one, or with -DCHORON_REPOSITORY=URL its source.
cmake_minimum_required(VERSION 3.22)
project(CutAJelly LANGUAGES CXX)

if(CHORON_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(Choron GIT_REPOSITORY ${CHORON_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(Choron)
else()
  find_package(Choron 0.1 REQUIRED)
endif()

add_executable(cut_a_jelly cut_a_jelly.cpp)
target_link_libraries(cut_a_jelly PRIVATE Choron::choron)
