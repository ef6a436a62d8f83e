# Writes the text of SOURCE to LITERAL as a C++ raw string. See riffle_embed.
file(READ ${SOURCE} text)
string(REGEX REPLACE "(^|\n)#(include|pragma once)[^\n]*" "\\1" text "${text}")
file(WRITE ${LITERAL} "R\"embedded(${text})embedded\"\n")
