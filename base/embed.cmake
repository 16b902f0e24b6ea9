# Writes FILES to OUTPUT as C. TABLE is the array that HEADER declares, such as
# "struct asset assets". Each row is { name, bytes, size }, and the last is all zeroes.
# NAME_PART is NAME, or NAME_WLE to drop the extension. The bytes are followed by a NUL.
set(texts "")
set(rows "")
foreach(path ${FILES})
	get_filename_component(name ${path} ${NAME_PART})
	string(MAKE_C_IDENTIFIER "text_${name}" variable)
	file(READ ${path} hex HEX)
	string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
	string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
	string(APPEND texts "static const unsigned char ${variable}[] = {\n${bytes}0 };\n\n")
	string(APPEND rows "\t{ \"${name}\", ${variable}, sizeof(${variable}) - 1 },\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"\n\n${texts}"
	"const ${TABLE}[] = {\n${rows}\t{ 0 },\n};\n")
