# Writes OUTPUT, a source file that holds the text of FILES.
set(source "#include \"signatures/description_file.hpp\"\n\nconst ksweep::DescriptionFile ksweep::description_files[]{\n")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  file(READ ${file} text)
  string(APPEND source "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}{nullptr, nullptr}};\n")
