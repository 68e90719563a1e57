find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED)

# The module has the library inside it, so that a wheel has nothing to find at run time but the system's libraries.
set(python_folder ${PROJECT_BINARY_DIR}/python)
pybind11_add_module(bouton_native MODULE NO_EXTRAS python/native.cpp)
set_target_properties(bouton_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${python_folder}/bouton)
target_link_libraries(bouton_native PRIVATE bouton_api)
target_compile_options(bouton_native PRIVATE $<$<CONFIG:Release>:-O1>)  # pybind11 is slow to optimise.

if(SKBUILD)
  # pyproject.toml adds the Python files.
  set_target_properties(bouton bouton_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS bouton_native DESTINATION bouton)
  install(TARGETS bouton DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  file(GLOB python_files CONFIGURE_DEPENDS python/bouton/*.py python/bouton/*.pyi python/bouton/py.typed)
  add_custom_target(bouton_python ALL DEPENDS bouton_native
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${python_files} ${python_folder}/bouton)
endif()

if(BOUTON_TESTS)
  add_test(NAME Python COMMAND Python::Interpreter -B -m pytest -q tests/python WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(Python PROPERTIES
    TIMEOUT 600 ENVIRONMENT "PYTHONPATH=${python_folder};BOUTON=$<TARGET_FILE:bouton>")
endif()
