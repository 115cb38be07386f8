# Lets a target's sources write `#include "NAME.inc"` where a string literal with the text of a file belongs.
function(voxhood_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded)
  foreach(file ${ARGN})
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    # MSVC takes no literal over 16,380 bytes, but joins adjacent ones. So each paragraph is one.
    string(REPLACE "\n\n" "\n\n)embedded\" R\"embedded(" text "${text}")
    file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT [[R"embedded(@text@)embedded"]] @ONLY)
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} PRIVATE ${folder})
  # Clang's -Wpedantic would hold the joined literal to 65,536 bytes.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,Clang,AppleClang>:-Wno-overlength-strings>)
endfunction()
