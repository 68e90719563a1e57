set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  else()
    add_compile_options(-O3)  # The build type is the parent project's to choose, but a solver needs optimising.
    add_compile_definitions(NDEBUG)
  endif()
endif()

# The static libraries also go into the shared one, which exports the public interface alone.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(-Wall -Wextra)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # g++ 12 reports it falsely inside std::string.
  add_compile_options(-Wno-stringop-overflow)  # And this inside fmt::join, at -O3.
endif()
if(BOUTON_WERROR)
  add_compile_options(-Werror)
endif()

if(BOUTON_SANITIZE OR BOUTON_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # These add a test to nearly every access, which slows the build and the run. ASan finds most of what they would.
  add_compile_options(-fno-sanitize=null,alignment,object-size,vptr)
  add_compile_definitions(BOUTON_SANITIZED)
  add_link_options(-fsanitize=address,undefined)
endif()
if(BOUTON_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_compile_definitions(BOUTON_SANITIZED BOUTON_PLAIN_THREADS)
  add_link_options(-fsanitize=thread)
endif()
if(BOUTON_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
