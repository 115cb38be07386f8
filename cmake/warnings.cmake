# The project's own warnings. They are private, so they never reach a user's code.
function(voxhood_warn target)
  if(MSVC)
    # Never errors, since nobody has seen which of them it raises.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:/W4>)
    return()
  endif()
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
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
    list(APPEND host -Wno-c2y-extensions)  # Catch2's macros use __COUNTER__.
  endif()
  if(VOXHOOD_WERROR)
    list(APPEND host -Werror)
    list(APPEND device -Werror=all-warnings)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:${host}>"
                                           "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${device}>")
endfunction()
