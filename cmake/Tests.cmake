find_package(GTest REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(PNG REQUIRED)
find_package(rapidcheck REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(fuzz|install)/[^/]*$")
if(NOT bouton_has_mpi)
  list(FILTER test_sources EXCLUDE REGEX "/tests/cluster/mpi[^/]*$")
endif()
if(NOT BOUTON_BENCHMARKS)
  list(FILTER test_sources EXCLUDE REGEX "/tests/bench/program_test\\.cpp$")
endif()
add_executable(bouton_tests ${test_sources})
add_dependencies(bouton_tests bouton)
bouton_unite_folders(bouton_tests)
target_compile_definitions(bouton_tests PRIVATE
  BOUTON_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BOUTON_PROGRAM="$<TARGET_FILE:bouton>")
if(BOUTON_BENCHMARKS)
  add_dependencies(bouton_tests bouton_bench)
  target_compile_definitions(bouton_tests PRIVATE BOUTON_BENCH_PROGRAM="$<TARGET_FILE:bouton_bench>")
endif()
target_link_libraries(bouton_tests PRIVATE
  bouton_verify bouton::bouton GTest::gmock GTest::gtest_main rapidcheck
  nlohmann_json::nlohmann_json LibXml2::LibXml2 PNG::PNG ${CSV_LIBRARY})

# Tests spend their time in the libraries, so their own code is built for a short build.
target_compile_options(bouton_tests PRIVATE -O0)
target_precompile_headers(bouton_tests PRIVATE <fmt/format.h> <gmock/gmock.h> <gtest/gtest.h> <filesystem> <random>)

gtest_discover_tests(bouton_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)

# The tests of threads need only the core, so ThreadSanitizer gets a small program of its own.
if(BOUTON_SANITIZE_THREADS)
  file(GLOB thread_sources CONFIGURE_DEPENDS tests/threads/*.cpp)
  add_executable(bouton_thread_tests ${thread_sources})
  bouton_unite_folders(bouton_thread_tests)
  target_link_libraries(bouton_thread_tests PRIVATE bouton_core GTest::gtest_main)
endif()

# Never built: it gives clang-tidy the flags for sources that other builds compile.
file(GLOB other_sources CONFIGURE_DEPENDS tests/fuzz/*.cpp tests/install/*.cpp)
add_library(bouton_lint_only OBJECT EXCLUDE_FROM_ALL ${other_sources})
target_link_libraries(bouton_lint_only PRIVATE bouton_verify bouton::bouton)
