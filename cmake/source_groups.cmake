# Compiles several sources as one translation unit. Parsing the standard library, CUB or Catch2 again for each small
# file would be most of the build. So names that are private to a file must differ within its group.
#
#   voxhood_source_group(TARGET NAME [PORTABLE] SOURCE...)
#
# PORTABLE sources hold both back ends if nvcc compiles them, and the CPU's otherwise. CMake's own unity builds
# take no CUDA before version 3.31.
function(voxhood_source_group target name)
  cmake_parse_arguments(PARSE_ARGV 2 group PORTABLE "" "")
  set(includes "")
  foreach(source ${group_UNPARSED_ARGUMENTS})
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/groups/${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@" @ONLY)
  target_sources(${target} PRIVATE ${unit})
  if(group_PORTABLE AND VOXHOOD_WITH_CUDA)
    set_source_files_properties(${unit} PROPERTIES LANGUAGE CUDA)
  endif()
endfunction()
