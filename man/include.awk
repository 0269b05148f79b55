# Copies a manual page, with man/NAME.roff in place of each line `.\" include NAME`.
# A line `.\" unless TOOL` leaves the next line out of that tool's page, and `.\" only TOOL` out of the others.
function put(line) {
    if (skip) {
        skip = 0
    } else if (line ~ /^\.\\" unless /) {
        skip = index(FILENAME, "/" substr(line, 12) ".") > 0
    } else if (line ~ /^\.\\" only /) {
        skip = index(FILENAME, "/" substr(line, 10) ".") == 0
    } else {
        print line
    }
}
$1 == ".\\\"" && $2 == "include" {
    while ((getline shared < ("man/" $3 ".roff")) > 0)
        put(shared)
    next
}
{ put($0) }
