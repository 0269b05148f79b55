# A random Paje file that pj_dump reads whole: awk -v seed=N -v records=N [-v shuffle=1] -f random_paje.awk
# No two records have one time, so with shuffle=1 the same records in a random order mean the same.
function pick(n) { return int(rand() * n) }

# Declares an event with its fields in a random order.
function declare(id, event, fields,    n, i, k, list, swap) {
    n = split(fields, list, " ")
    for (i = n; i > 1 && seed % 2; i--) { k = 1 + pick(i); swap = list[i]; list[i] = list[k]; list[k] = swap }
    print "%EventDef Paje" event " " id
    for (i = 1; i <= n; i++) {
        print "% " list[i] " " (list[i] == "Time" ? "date" : list[i] == "Color" ? "color" : "string")
        order[id] = order[id] " " list[i]
    }
    print "%EndEventDef"
}

# The line of that id, with the fields that are in F.
function line(id,    n, i, list, text, word) {
    n = split(order[id], list, " ")
    text = id
    for (i = 1; i <= n; i++) {
        word = F[list[i]]
        text = text (pick(30) ? " " : " \t ") (word ~ /[ #]/ || !pick(40) ? "\"" word "\"" : word)
    }
    return text (pick(30) ? "" : " # a comment")
}

function name(prefix,    text, i) {
    text = prefix (++names)
    for (i = pick(3) ? 0 : pick(12); i > 0; i--) text = text substr(" #,-._()", 1 + pick(8), 1) "wxyz"
    return text
}

function define(id, kind, parent,    alias) {
    alias = F["Alias"] = kind (++types) (pick(4) ? "" : "_with_a_long_alias")
    F["Type"] = parent; F["Name"] = name("type"); F["Color"] = "0.5 1 0"
    print line(id)
    return alias
}

function define_values(type,    i) {
    for (i = 0; i < 3; i++) { F["Alias"] = "v" i; F["Type"] = type; F["Name"] = name("value"); print line(6) }
}

function header() {
    declare(1, "DefineContainerType", "Alias Type Name"); declare(2, "DefineStateType", "Alias Type Name")
    declare(3, "DefineEventType", "Alias Type Name"); declare(4, "DefineVariableType", "Alias Type Name Color")
    declare(5, "DefineLinkType", "Alias Type StartContainerType EndContainerType Name")
    declare(6, "DefineEntityValue", "Alias Type Name Color")
    declare(7, "CreateContainer", "Time Alias Type Container Name" (pick(2) ? "" : " Note"))
    declare(8, "DestroyContainer", "Time Type Name")
    declare(10, "PushState", "Time Container Type Value"); declare(110, "PushState", "Time Container Type Value Job Note")
    declare(11, "PopState", "Time Container Type"); declare(111, "PopState", "Time Container Type Note")
    declare(12, "SetState", "Time Container Type Value"); declare(112, "SetState", "Time Container Type Value Job")
    declare(13, "ResetState", "Time Container Type")
    declare(14, "SetVariable", "Time Container Type Value"); declare(114, "SetVariable", "Time Container Type Value Note")
    declare(15, "AddVariable", "Time Container Type Value"); declare(16, "SubVariable", "Time Container Type Value")
    declare(17, "NewEvent", "Time Container Type Value"); declare(117, "NewEvent", "Time Container Type Value Job Note")
    declare(18, "StartLink", "Time Container Type StartContainer Value Key")
    declare(118, "StartLink", "Time Container Type StartContainer Value Key Size")
    declare(19, "EndLink", "Time Container Type EndContainer Value Key")
}

# Each level has a type of containers, with two types of states and one of each other kind.
function tree(    level, i, k, above) {
    levels = 1 + pick(3); container_type[0] = "0"; count[0] = 1; alias[0, 0] = "0"
    for (level = 1; level <= levels; level++) {
        above = container_type[level] = define(1, "C", container_type[level - 1])
        for (k = 0; k < 2; k++) define_values(state_type[level, k] = define(2, "S", above))
        define_values(event_type[level] = define(3, "E", above))
        variable_type[level] = define(4, "V", above)
        count[level] = 1 + pick(4)
        for (i = 0; i < count[level]; i++) {
            F["Time"] = 0; F["Alias"] = alias[level, i] = "c" level "_" i; F["Type"] = above; F["Note"] = name("note")
            F["Container"] = alias[level - 1, pick(count[level - 1])]; F["Name"] = pick(5) ? name("box") : "twin"
            print line(7)
        }
    }
    F["StartContainerType"] = F["EndContainerType"] = container_type[levels]
    define_values(link_type = define(5, "L", container_type[1]))
}

function tick(    form) {
    now += (1 + pick(5000)) * (pick(50) ? 1 : 100000)
    form = pick(20)
    F["Time"] = sprintf(form == 0 ? "%.12e" : form == 1 ? "%.11f" : "%.9f", now / 1e9)
}

function extra(id) { return pick(4) ? id : id + 100 }

function state(level,    stack) {
    stack = F["Container"] SUBSEP (F["Type"] = state_type[level, pick(2)])
    if (!pick(30)) { depth[stack] = 0; return 13 }
    if (!pick(8)) { depth[stack] = 1; return extra(12) }
    if (depth[stack] && pick(2)) { depth[stack]--; return extra(11) }
    depth[stack]++
    return extra(10)
}

# Its values are exact in the 32 bits that pj_dump has for them.
function variable(level) {
    F["Type"] = variable_type[level]; F["Value"] = (pick(4000) - 500) / 8
    return is_set[F["Container"]]++ && pick(2) ? 15 + pick(2) : extra(14)
}

function link_half(ends,    link) {
    link = ends ? ++ended : ++started
    F["Container"] = alias[1, link % count[1]]; F["Type"] = link_type; F["Value"] = "v" link % 3
    F["Key"] = link % 2 ? "com_" link : "the key " link
    F["StartContainer"] = F["EndContainer"] = alias[levels, pick(count[levels])]
    return ends ? 19 : extra(18)
}

function record(    level, kind) {
    level = 1 + pick(levels); kind = pick(10)
    F["Container"] = alias[level, pick(count[level])]; F["Value"] = pick(6) ? "v" pick(3) : pick(2) ? "not declared" : pick(9)
    F["Job"] = F["Size"] = pick(1000); F["Note"] = name("note")
    if (kind < 6) return state(level)
    if (kind == 6) return variable(level)
    if (kind == 7) { F["Type"] = event_type[level]; return extra(17) }
    return link_half(ended < started && pick(2))
}

BEGIN {
    srand(seed); header(); tree()
    for (n = 0; n < records || ended < started; n++) { tick(); body[n] = line(n < records ? record() : link_half(1)) }
    for (i = 0; i < count[levels]; i += 2) {
        tick(); F["Type"] = container_type[levels]; F["Name"] = alias[levels, i]; body[n++] = line(8)
    }
    for (i = n - 1; i > 0 && shuffle; i--) { k = pick(i + 1); swap = body[i]; body[i] = body[k]; body[k] = swap }
    for (i = 0; i < n; i++) print body[i]
}
