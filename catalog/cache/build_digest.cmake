# Writes a digest of TARGET and the FILES to OUTPUT, as catalog/cache/build_digest.h declares.
set(digests ${TARGET})
foreach(path ${FILES})
	file(SHA1 ${path} digest)
	string(APPEND digests ${digest})
endforeach()
string(SHA1 digest ${digests})
file(WRITE ${OUTPUT} "#include \"catalog/cache/build_digest.h\"\n\n"
	"const char pcat_build_digest[] = \"${digest}\";\n")
