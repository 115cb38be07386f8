# Tells the tests which optional decoders voxhood::io has. They compress glTF files with the same libraries.
foreach(name DRACO MESHOPT)
  if(${name}_HEADERS AND ${name}_LIBRARY)
    target_include_directories(voxhood-tests SYSTEM PRIVATE ${${name}_HEADERS})
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/io_tests.cpp APPEND PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_${name})
  endif()
endforeach()

if(STB_IMAGE_HEADERS)
  set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/groups/io_tests.cpp APPEND PROPERTY COMPILE_DEFINITIONS VOXHOOD_WITH_STB)
endif()
