# Reads pj_dump's rows. Each "SENDER>SIZE" in the name of a state promises one message that ends inside that
# state. Prints how many there are, or else each arrow that is missing or was not promised.
BEGIN { FS = ", " }

$1 == "State" && $8 ~ />/ {
    count = split($8, words, " ")
    for (i = 1; i <= count; i++) {
        key = "rank" words[i] ">" $2
        n = ++promised[key]
        start[key, n] = $4 + 0
        end[key, n] = $5 + 0
    }
}

$1 == "Link" && $7 == "PTP" {
    links++
    link_key[links] = $8 ">" $11 ">" $9
    link_end[links] = $5 + 0
}

function claim(key, time,    n) {
    for (n = 1; n <= promised[key]; n++)
        if (!((key, n) in claimed) && start[key, n] <= time && time <= end[key, n])
            return claimed[key, n] = 1
    return 0
}

END {
    for (i = 1; i <= links; i++)
        if (!claim(link_key[i], link_end[i]))
            wrong = wrong " unexpected:" link_key[i]
    for (key in promised)
        for (n = 1; n <= promised[key]; n++)
            if (!((key, n) in claimed))
                wrong = wrong " missing:" key
    print wrong ? wrong : links + 0
}
