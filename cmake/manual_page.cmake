# Makes PAGE.gz from TEMPLATE, with PROGRAM's own --help as the list of options, so that the two cannot disagree.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE HELP OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# To roff, a backslash, a bare hyphen and a dot at the start of a line are not text.
string(REPLACE "\\" "\\e" HELP "${HELP}")
string(REPLACE "-" "\\-" HELP "${HELP}")
string(REPLACE "\n" "\n\\&" HELP "${HELP}")
configure_file(${TEMPLATE} ${PAGE} @ONLY)
execute_process(COMMAND gzip -9 --no-name --force ${PAGE} COMMAND_ERROR_IS_FATAL ANY)
