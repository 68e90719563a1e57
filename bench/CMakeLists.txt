# The baselines are what a researcher would build for this one machine.
file(GLOB baselines CONFIGURE_DEPENDS baselines/*.cpp)
file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(bouton_bench ${bench_sources})
foreach(source IN LISTS baselines)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -O3 -march=native)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_link_options(${name} PRIVATE -no-pie)
  add_dependencies(bouton_bench ${name})
endforeach()

add_dependencies(bouton_bench bouton)
if(BOUTON_PYTHON)
  add_dependencies(bouton_bench bouton_python)
  set(python_command "PYTHONPATH='${python_folder}' '${Python_EXECUTABLE}'")
endif()
bouton_unite_folders(bouton_bench)
target_compile_definitions(bouton_bench PRIVATE BOUTON_PYTHON_COMMAND="${python_command}"
  BOUTON_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BOUTON_PROGRAM_PATH="${PROJECT_BINARY_DIR}:${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(bouton_bench PRIVATE -O1)  # What it times is in the libraries.
target_link_libraries(bouton_bench PRIVATE bouton_verify benchmark::benchmark nlohmann_json::nlohmann_json)
