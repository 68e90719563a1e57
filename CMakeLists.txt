cmake_minimum_required(VERSION 3.25)
project(bouton VERSION 0.1.0 DESCRIPTION "Exhaustive verifier for impartial pile games" LANGUAGES CXX)

option(BOUTON_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(BOUTON_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BOUTON_INSTALL "Add the install rules and the Debian package" ${PROJECT_IS_TOP_LEVEL})
option(BOUTON_MPI "Run across machines, if MPI is found" ON)
option(BOUTON_PYTHON "Build the Python package in the folder python of the build" OFF)
option(BOUTON_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
option(BOUTON_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(BOUTON_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(BOUTON_UNITY "Compile each folder as one unit: a quicker full build, but a slower one after an edit" ON)
option(BOUTON_WERROR "Treat warnings as errors" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/EmbedGames.cmake)
include(cmake/Unity.cmake)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS core/*.cpp core/*.h)
add_library(bouton_core STATIC ${core_sources})
set_target_properties(bouton_core PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(bouton_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(bouton_core SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_compile_definitions(bouton_core PUBLIC BOUTON_VERSION="${PROJECT_VERSION}")
target_link_libraries(bouton_core PUBLIC fmt::fmt TBB::tbb hwy::hwy PkgConfig::zstd PkgConfig::xxhash
  PRIVATE Iconv::Iconv PkgConfig::gmp)
# The first two add nothing here. The vectors of the others have no fixed size, which the kernels need for their arrays.
target_compile_definitions(bouton_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(BOUTON_SANITIZE)
  # Unless it is inlined, this vector code is a hundred times slower.
  set_source_files_properties(core/solve/heaps/split_kernels.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
if(xbyak_FOUND)
  target_compile_definitions(bouton_core PUBLIC BOUTON_HAS_XBYAK)
  target_link_libraries(bouton_core PUBLIC xbyak::xbyak)
endif()

file(GLOB_RECURSE verify_sources CONFIGURE_DEPENDS verify/*.cpp)
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS verify/cli/*.cpp)
file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS verify/api/*.cpp)
list(REMOVE_ITEM verify_sources ${cli_sources} ${api_sources})
bouton_embed_games(embedded_games verify/catalog/games)
add_library(bouton_verify STATIC ${verify_sources} ${embedded_games})
target_link_libraries(bouton_verify
  PUBLIC bouton_core
  PRIVATE OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus PkgConfig::cairo)

add_executable(bouton ${cli_sources})
target_link_libraries(bouton PRIVATE bouton_verify CLI11::CLI11)
target_compile_options(bouton PRIVATE $<$<CONFIG:Release>:-O1>)  # Only flags are read here, and CLI11 is slow to optimise.
include(cmake/Mpi.cmake)

add_library(bouton_api OBJECT ${api_sources})
target_link_libraries(bouton_api PUBLIC bouton_verify)
foreach(target IN ITEMS bouton_core bouton_verify bouton_api bouton)
  bouton_unite_folders(${target})
endforeach()

# The public library is shared and hides its dependencies, so that a user's project needs none of their headers.
add_library(bouton_library SHARED)
add_library(bouton::bouton ALIAS bouton_library)
set_target_properties(bouton_library PROPERTIES OUTPUT_NAME bouton EXPORT_NAME bouton
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(bouton_library INTERFACE cxx_std_17)
target_include_directories(bouton_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(bouton_library PRIVATE bouton_api)

if(BOUTON_INSTALL)
  include(cmake/Install.cmake)
endif()
if(BOUTON_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
endif()
if(BOUTON_PYTHON)
  include(cmake/Python.cmake)
endif()
if(BOUTON_FUZZ)
  include(cmake/Fuzz.cmake)
endif()
if(BOUTON_BENCHMARKS)
  find_package(benchmark REQUIRED)
  add_subdirectory(bench)
endif()
