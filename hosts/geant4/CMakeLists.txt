# The check against /score/, and the example. make geant4-check builds and runs them.
cmake_minimum_required(VERSION 3.18)
project(against_score C CXX)

find_package(Geant4 11 REQUIRED)
find_package(tracktally 1.0 REQUIRED)

add_subdirectory(../../examples/geant4 example)
foreach(program against_score steps)
  add_executable(${program} ${program}.cpp)
  target_include_directories(${program} PRIVATE ../..)
  target_link_libraries(${program} PRIVATE tracktally::tracktally ${Geant4_LIBRARIES})
endforeach()
