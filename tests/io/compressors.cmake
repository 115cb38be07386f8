# The tests compress glTF files with the libraries that voxhood::io links to decode them.
foreach(name DRACO MESHOPT)
  if(${name}_HEADERS AND ${name}_LIBRARY)
    target_include_directories(voxhood-tests SYSTEM PRIVATE ${${name}_HEADERS})
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/io_tests.cpp APPEND PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_${name})
  endif()
endforeach()
