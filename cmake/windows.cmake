# What all of the project's own code needs on Windows. Users' code needs none of it.
if(WIN32)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()
if(MSVC)
  # A group of sources has more sections than a plain object file can hold.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:/bigobj;/utf-8>" $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=/bigobj,/utf-8>)
elseif(MINGW)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Otherwise GCC trusts a template's function to spare the registers that its own copy spares, though the linker may
  # take a copy that was compiled differently.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-ipa-ra>)
endif()
