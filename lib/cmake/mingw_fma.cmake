# MinGW-w64's own fma and fmaf round twice, which changes a quarter of all results. So whatever uses voxhood links an
# import library that takes those two functions, and no others, from Windows' C runtime.
set(fma_library ${CMAKE_CURRENT_BINARY_DIR}/libvoxhood_fma.a)
if(NOT EXISTS ${fma_library})
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/fma.def "LIBRARY ucrtbase.dll\nEXPORTS\nfma\nfmaf\n")
  execute_process(COMMAND ${CMAKE_DLLTOOL} -d fma.def -l ${fma_library}
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
endif()
target_link_libraries(voxhood_map INTERFACE $<BUILD_INTERFACE:${fma_library}>
  $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/libvoxhood_fma.a>)
if(VOXHOOD_INSTALL)
  install(FILES ${fma_library} TYPE LIB)
endif()
