# Translates voxhood.glsl to HLSL, so that the shader code has one source.
#
# It handles the part of GLSL that the file uses. Beyond keeping to that, the GLSL must observe three rules:
#  - Compare vectors with equal(), never with == or !=, which give a vector in HLSL.
#  - Guard a costly or unsafe call with `if`. Before HLSL 2021, &&, || and ?: evaluate all their operands.
#  - Name nothing after a keyword of HLSL, such as `vector`, `line` or `linear`. `point` is renamed here.

# Replaces whole words. A match takes the letter after it, which a neighbour may need, hence the second round.
function(voxhood_replace_word variable word replacement)
  foreach(round 1 2)
    string(REGEX REPLACE "([^A-Za-z0-9_])${word}([^A-Za-z0-9_])" "\\1${replacement}\\2" ${variable} "${${variable}}")
  endforeach()
  set(${variable} "${${variable}}" PARENT_SCOPE)
endfunction()

# HLSL has no constructors for structs, so each gets a function that stands for one.
function(voxhood_add_struct_makers variable)
  # CMake would split lists at the semicolons.
  string(REPLACE ";" "@" text "${${variable}}")
  string(REGEX MATCHALL "struct [A-Za-z]+ {[^}]*}@" structs "${text}")
  foreach(struct IN LISTS structs)
    string(REGEX MATCH "Voxhood[A-Za-z]+" name "${struct}")
    string(REGEX MATCHALL "[A-Za-z0-9]+ [a-z_]+@" members "${struct}")
    list(TRANSFORM members REPLACE "@" "")
    list(JOIN members ", " parameters)
    list(TRANSFORM members REPLACE ".* (.*)" "  made.\\1 = \\1@\n")
    list(JOIN members "" assignments)
    set(maker voxhood_detail_make_${name})
    string(REPLACE "${name}(" "${maker}(" text "${text}")
    string(REPLACE "${struct}"
      "${struct}\n\n${name} ${maker}(${parameters}) {\n  ${name} made@\n${assignments}  return made@\n}" text "${text}")
  endforeach()
  string(REPLACE "@" ";" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# A vector's constructor with one argument, which repeats or converts it, becomes a cast.
function(voxhood_cast_single_arguments variable)
  set(argument "([^(),]|\\(([^()]|\\(([^()]|\\([^()]*\\))*\\))*\\))+")
  set(text "${${variable}}")
  set(before "")
  while(NOT text STREQUAL before)
    set(before "${text}")
    string(REGEX REPLACE "([biu]?vec[234])\\((${argument})\\)" "((\\1)(\\2))" text "${text}")
  endwhile()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

function(voxhood_write_hlsl glsl_file template_file hlsl_file)
  file(READ ${glsl_file} code)
  string(FIND "${code}" "// HLSL starts here." start)
  string(SUBSTRING "${code}" ${start} -1 code)
  string(REGEX REPLACE "\n *//[^\n]*| *//[^\n]*" "" code "${code}")
  # The baselines are for the viewer, which uses OpenGL.
  string(REGEX REPLACE "#ifdef VOXHOOD_[A-Z_]*BASELINE[A-Z_]*\n[^#]*#endif\n" "" code "${code}")
  string(REGEX REPLACE "\n\n+" "\n\n" code "${code}")

  string(REGEX REPLACE "voxhood_detail_grids\\[([a-z.]+)\\]\\.([a-z_]+)" "voxhood_detail_get_\\2(\\1)" code "${code}")
  string(REGEX REPLACE "_get_body\\(([a-z.]+)\\)\\[([^]]+)\\]" "_get_body(\\1, \\2)" code "${code}")
  string(REPLACE "\nconst " "\nstatic const " code "${code}")
  # DXC may take a shifted literal for a 64-bit integer.
  string(REGEX REPLACE "([ (])([0-9]+) <<" "\\1int(\\2) <<" code "${code}")

  voxhood_replace_word(code point position)
  voxhood_add_struct_makers(code)
  voxhood_cast_single_arguments(code)
  foreach(size 2 3 4)
    voxhood_replace_word(code vec${size} float${size})
    voxhood_replace_word(code ivec${size} int${size})
    voxhood_replace_word(code uvec${size} uint${size})
    voxhood_replace_word(code bvec${size} bool${size})
  endforeach()
  voxhood_replace_word(code floatBitsToUint asuint)
  voxhood_replace_word(code uintBitsToFloat asfloat)
  voxhood_replace_word(code inversesqrt rsqrt)

  file(READ ${template_file} template)
  string(REGEX MATCHALL "voxhood_glsl_[A-Za-z0-9]+" stand_ins "${template}")
  list(REMOVE_DUPLICATES stand_ins)
  foreach(stand_in IN LISTS stand_ins)
    string(REPLACE voxhood_glsl_ "" word ${stand_in})
    voxhood_replace_word(code ${word} ${stand_in})
  endforeach()

  # The template has an include guard of its own.
  string(REGEX REPLACE "#endif\n$" "" code "${code}")
  string(STRIP "${code}" code)
  configure_file(${template_file} ${hlsl_file} @ONLY NEWLINE_STYLE LF)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${glsl_file})
endfunction()
