# A caller's project, with a program for each target of the package. tests/installed/cmake.sh runs it.
cmake_minimum_required(VERSION 3.18)
project(installed C)
enable_testing()

find_package(tracktally 1.0 REQUIRED)
find_package(tracktally 1.0 REQUIRED COMPONENTS static)

function(add_program name source library)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE tracktally::${library})
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
endfunction()

add_program(shared "${EXAMPLES}/embed.c" tracktally)
add_program(static "${EXAMPLES}/embed.c" tracktally_static)
add_program(io-shared io.c io "${EXAMPLES}/shield.json")
add_program(io-static io.c io_static "${EXAMPLES}/shield.json")

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  find_package(tracktally 1.0 REQUIRED COMPONENTS fortran static)
  add_program(fortran "${EXAMPLES}/embed.f90" fortran)
  add_program(fortran-static "${EXAMPLES}/embed.f90" fortran_static)
  add_program(fortran-io calls.f90 fortran)
  target_link_libraries(fortran-io PRIVATE tracktally::io)
endif()

if(tracktally_CUDA_MAJOR)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
  enable_language(CUDA)
  # Only linked: it needs a GPU to run.
  add_executable(cuda-static "${EXAMPLES}/embed.cu")
  target_link_libraries(cuda-static PRIVATE tracktally::tracktally_static)
endif()
