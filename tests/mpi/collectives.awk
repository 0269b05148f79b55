# Reads calls.def, then the records of each rank (see `records` in lib.sh). Prints a line for each collective,
# as collectives.expected has them, and one for each rank that left a request of a collective open.
FNR == 1 { rank = files++ - 1; calls = 0 }

rank < 0 && /^CALL/ {
    split($0, word, /[(), ]+/)
    name[word[2]] = substr(word[3], 5)
}

$1 == 6010 {
    if (!(("id" $2) in letter))
        letter["id" $2] = sprintf("%c", 65 + comms++)
    if (NF == 9)
        open[rank, $5] = 1
    root = $(NF - 2) == 4294967295 ? "-" : $(NF - 2)
    if (++calls > total)
        line[++total] = name[$(NF - 1)]
    line[calls] = line[calls] " " letter["id" $2] "/" $(NF - 3) "/" root "/" $3 "/" $4 ($NF ? "/inter" : "")
}

$1 == 6011 {
    if (!((rank, $2) in open))
        print "rank " rank " ends an unknown request"
    delete open[rank, $2]
}

END {
    for (i = 1; i <= total; i++)
        print line[i]
    for (request in open)
        print "a request never ends"
}
