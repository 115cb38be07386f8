# Sets VOXHOOD_WITH_OPENVDB and VOXHOOD_WITH_NANOVDB. The libraries are plain paths, so that users of the installed
# package need not find them again.
option(VOXHOOD_OPENVDB "Write .vdb and .nvdb, and time OpenVDB in the benchmark, if it is installed" ON)

set(VOXHOOD_WITH_OPENVDB OFF)
set(VOXHOOD_WITH_NANOVDB OFF)
if(NOT VOXHOOD_OPENVDB)
  return()
endif()

# Distributions put OpenVDB's own find module where CMake does not look.
find_path(OPENVDB_INCLUDE_DIR openvdb/version.h)
find_library(OPENVDB_LIBRARY openvdb)
find_library(OPENVDB_TBB_LIBRARY tbb)
if(NOT (OPENVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND OPENVDB_TBB_LIBRARY))
  return()
endif()
set(openvdb_libraries ${OPENVDB_LIBRARY} ${OPENVDB_TBB_LIBRARY})

# OpenVDB may have been built with Imath's half floats in place of its own.
find_library(OPENVDB_IMATH_LIBRARY Imath)
if(OPENVDB_IMATH_LIBRARY)
  list(APPEND openvdb_libraries ${OPENVDB_IMATH_LIBRARY})
endif()

file(STRINGS ${OPENVDB_INCLUDE_DIR}/openvdb/version.h openvdb_version REGEX "define OPENVDB_LIBRARY_MAJOR_VERSION_NUMBER")
string(REGEX MATCH "[0-9]+" openvdb_version "${openvdb_version}")
if(openvdb_version GREATER_EQUAL 10)
  set(VOXHOOD_WITH_OPENVDB ON)
endif()
# Later versions convert to NanoVDB through other headers and functions.
if(openvdb_version EQUAL 10 AND EXISTS ${OPENVDB_INCLUDE_DIR}/nanovdb/util/OpenToNanoVDB.h)
  set(VOXHOOD_WITH_NANOVDB ON)
endif()
