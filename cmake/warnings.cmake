# The project's own warnings. They are private, so they never reach a user's code.
function(voxhood_warn target)
  set(host -Wall -Wextra -Wshadow -Wconversion -Wsign-conversion -Wpedantic -Wold-style-cast)
  set(device -Xcompiler=-Wall,-Wextra)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    list(APPEND host -Wno-restrict)  # GCC 12 raises it falsely inside std::string.
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # It takes each source of a group for a header that many translation units include.
    list(APPEND host -Wno-subobject-linkage)
    list(APPEND device -Xcompiler=-Wno-subobject-linkage)
  endif()
  if(VOXHOOD_WERROR)
    list(APPEND host -Werror)
    list(APPEND device -Werror=all-warnings)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:${host}>"
                                           "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${device}>")
endfunction()
