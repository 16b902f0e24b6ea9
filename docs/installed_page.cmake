# Copies the page SOURCE to OUTPUT, with its links as the installed manual needs them.
# There the README lies beside the other pages, and the source tree is absent.
file(READ ${SOURCE} text)
string(REPLACE "](docs/" "](" text "${text}")
string(REPLACE "](../README.md" "](README.md" text "${text}")
string(REPLACE "](LICENSE)" "](copyright)" text "${text}")
string(REGEX REPLACE "\\[([^]]*)\\]\\(\\.\\./[^)]*\\)" "\\1" text "${text}")
file(WRITE ${OUTPUT} "${text}")
