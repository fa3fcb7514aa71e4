cmake_minimum_required(VERSION 3.18)
project(flux C CXX)

find_package(Geant4 11 REQUIRED)
find_package(tracktally 1.0 REQUIRED)

add_executable(flux flux.cpp)
target_link_libraries(flux PRIVATE tracktally::tracktally ${Geant4_LIBRARIES})
