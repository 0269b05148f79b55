# shellcheck shell=bash
# --format html, driven in headless Chromium by the scripts on each `browse`'s standard input.

# Two ranks for 1000 ns: rank0 is red, then blue from 400; rank1 is blue until 800. One message at 500.
small_trace() {
    piped_prv 2 <<'END'
1:1:1:1:1:0:400:1
1:1:1:2:1:0:800:2
1:1:1:1:1:400:1000:2
3:1:1:1:1:500:500:1:1:2:1:700:700:2048:1
END
    printf 'STATES\n1 red\n2 blue\n\nSTATES_COLOR\n1 {255,0,0}\n2 {0,0,255}\n' >t.pcf
}

# What the scripts may use. Places in an element are fractions of its width and height.
driver() {
    cat <<'END'
const said = [], say = (...words) => said.push(words.join(" ") + "\n");
const one = selector => document.querySelector(selector), all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).filter(each => each.checkVisibility()).map(each => each.textContent).join("|");
function fire(selector, type, x, y, more) {
  const box = one(selector).getBoundingClientRect(), Kind = type === "wheel" ? WheelEvent : PointerEvent;
  one(selector).dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, ...more,
                                               clientX: box.left + x * box.width, clientY: box.top + y * box.height }));
}
function hover(selector, x, y) {
  fire(selector, "pointermove", x, y);
  return texts("#tooltip div");
}
function drag(from, to, more) {
  fire("#plot", "pointerdown", from, 0.5, more);
  fire("#plot", "pointermove", to, 0.5, more);
  fire("#plot", "pointerup", to, 0.5, more);
}
function pixel(selector, x, y) {
  const canvas = one(selector);
  return canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data.join();
}
function set(selector, value, type) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event(type));
}
END
}

# browse PAGE: runs standard input in the loaded page, and leaves what it passed to say() in ./said.
browse() {
    need chromium
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--window-size=1200,900" --user-data-dir="$PWD/profile")
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    {
        cat "$1"
        echo '<script>{' && driver
        echo 'addEventListener("error", event => say("FAILED", event.message));'
        echo 'addEventListener("securitypolicyviolation", event => say("FAILED", event.blockedURI));'
        echo 'addEventListener("load", () => { try {' && cat
        echo '} catch (error) { say("FAILED", error); }'
        echo 'document.documentElement.textContent = btoa(unescape(encodeURIComponent(said.join(""))));'
        echo '});}</script>'
    } >driven.html
    HOME=$PWD timeout 120 chromium "${flags[@]}" --dump-dom "file://$PWD/driven.html" >dom 2>chromium.log ||
        fail "chromium: $(tail -n 3 chromium.log)"
    sed 's/<[^>]*>//g' dom | base64 -d >said || fail "the page did not run: $(head -c 300 dom)"
    lacks said FAILED
}

# said: ./said equals standard input.
said() {
    diff - said >&2
}

test_chart_draws_explains_and_zooms() {
    small_trace
    run 0 paraver2paje t.prv -O page.html
    browse page.html <<'END'
say(texts("#facts"), texts("#labels div"), texts("#legend button"));
say(pixel("#states", 0.2, 0.25), pixel("#states", 0.6, 0.25), pixel("#states", 0.9, 0.75));
say(hover("#plot", 0.2, 0.25));
say(hover("#plot", 0.9, 0.75));
say(hover("#plot", 0.6, 0.5), pixel("#arrows", 0.6, 0.5) !== "0,0,0,0");
drag(0.3, 0.5);
say(texts("#window"), pixel("#states", 0.495, 0.25), pixel("#states", 0.505, 0.25), texts("#axis span:first-child"));
drag(0.75, 0.25, { shiftKey: true });
say(texts("#window"), texts("#legend button"));
fire("#plot", "wheel", 0, 0.5, { deltaY: -100, ctrlKey: true });
say(texts("#window"));
one("#reset").click();
one("#zoom-in").click();
one("#plot").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
say(texts("#window"));
fire("#plot", "dblclick", 0.5, 0.5);
one("#legend button").click();
say(pixel("#states", 0.2, 0.25), pixel("#states", 0.6, 0.25), one("#extract").hidden);
say(hover("#cells", 0.75, 0.25), hover("#cells", 0.25, 0.75), texts("#traffic td"));
END
    said <<'END'
2 timelines in 2 ranks · 1 µs · 3 states · 1 arrow rank0|rank1 blue|red
255,0,0,255 0,0,255,255 0,0,0,0
red|rank0|400 ns, from 0 to 0.0000004 s
rank1|no state
PTP: rank0 → rank1|200 ns, from 0.0000005 to 0.0000007 s|2,048 bytes true
--from 0.0000003 --to 0.0000005 255,0,0,255 0,0,255,255 300 ns
--from 0.0000004 --to 0.0000006 blue
--from 0.0000004 --to 0.000000541
--from 0.000000375 --to 0.000000875
248,222,222,255 0,0,255,255 true
rank0 → rank1|1 message, 2 KiB rank1 → rank0|0 messages, 0 B PTP|1|2 KiB|0
END
}

# With times too large for a double, which --rebase then hides from the page.
test_shown_window_extracts_the_view() {
    local trace window
    trace=$(tau_trace starpu-cholesky)
    run 0 tau2paje "$trace" -t --from 50% --rebase -O page.html
    browse page.html <<'END'
drag(0.4, 0.6);
say(texts("#window"));
for (const x of [0.001, 0.999]) for (let row = 0; row < 7; row++) say(hover("#plot", x, (row + 0.5) / 7).split("|", 2));
END
    read -ra window <said
    tail -n +2 said >zoomed
    run 0 tau2paje "$trace" -t "${window[@]}" -O page.html
    browse page.html <<'END'
for (const x of [0.001, 0.999]) for (let row = 0; row < 7; row++) say(hover("#plot", x, (row + 0.5) / 7).split("|", 2));
END
    said <zoomed
    [ "$(cut -d, -f1 zoomed | sort -u | wc -l)" -gt 2 ] || fail "the view is too plain to tell: $(cat zoomed)"
}

test_table_holds_the_summarys_figures() {
    run 0 tau2paje "$(tau_trace starpu-cholesky)" --format summary
    awk '/^States of/ { on = 1 } /^$/ { on = 0 }
         on && $1 ~ /^[0-9]/ { for (i = 2; i <= 7; i++) $i = sprintf("%.9f", $i); print }' out >want
    run 0 tau2paje "$(tau_trace starpu-cholesky)" -O page.html
    browse page.html <<'END'
for (const { cells: [name, count, ...times] } of all("#table tbody tr"))
  say(count.textContent.replaceAll(",", ""), ...times.map(cell => parseFloat(cell.title).toFixed(9)),
      name.textContent.replace(/ +/g, " "));
END
    [ -s want ] && said <want
}

test_histograms_trim_outliers_and_follow_the_table() {
    awk 'BEGIN { for (i = 0; i < 100; i++) print "1:1:1:1:1:" i * 1e5 ":" i * 1e5 + (i ? 1000 + i % 3 * 100 : 9e4) ":1"
                 print "1:1:1:1:1:20000000:21000000:2" }' | piped_prv 1
    printf 'STATES\n1 gemm\n2 potrf\n' >t.pcf
    run 0 paraver2paje t.prv -O page.html
    browse page.html <<'END'
say(texts("figcaption"));
all("#table th button")[1].click();
say(texts("figcaption"));
set("#filter", "GEM", "input");
say(texts("#table td.name"), texts("figure .note span"));
say(hover(".bars div:nth-child(3)", 0.5, 0.5));
END
    said <<'END'
potrf|gemm
gemm|potrf
gemm 100 calls|median 1.1 µs|800 ns|1.6 µs|Trimmed: 1 longer
33 calls|from 1 µs, below 1.1 µs
END
}

test_gpu_durations_stand_apart() {
    need pj_dump
    rows tau2paje "$(tau_trace opencl)"
    run 0 tau2paje "$(tau_trace opencl)" -O page.html
    browse page.html <<'END'
one("#all-histograms").click();
for (const figure of all("figure")) say(figure.children[1].firstChild.textContent.replace(/ calls?/, ""), figure.firstChild.textContent);
END
    awk -F ', ' '$1 == "State" { n[($2 ~ /gpu/ ? "G" : "C") $8]++ }
                 END { for (key in n) print substr(key, 1, 1) "PU, " n[key], substr(key, 2) }' rows | sort >want
    has want GPU
    sort said | diff want - >&2
}

test_hostile_names_stay_text() {
    local long
    long=$(printf '<%.0s' $(seq 3900))
    piped_prv 1 <<<$'1:1:1:1:1:0:400:1\n1:1:1:1:1:400:700:2\n1:1:1:1:1:700:900:3\n1:1:1:1:1:900:1000:4'
    printf 'STATES\n1 </script><img src=x onerror=alert(1)>\n2 <!--<script> &amp; \\\n3 \377\342\200\250\303\251\n4 %s\n' \
        "$long" >t.pcf
    run 0 paraver2paje t.prv -O page.html -m $'</title><b>"one"\ntwo'
    iconv -f UTF-8 -t UTF-8 page.html >/dev/null
    browse page.html <<'END'
for (const where of ["#legend button", "#table td.name", "figcaption"]) say(texts(where));
say(hover("#plot", 0.1, 0.5).split("|")[0], all("img, b").length, document.title, texts("#comment"));
say(document.documentElement.scrollWidth <= innerWidth);
END
    local names='</script><img src=x onerror=alert(1)>|<!--<script> &amp; \|\xff\xe2\x80\xa8é|'$long
    said <<END
$names
$names
$names
</script><img src=x onerror=alert(1)> 0 </title><b>"one" </title><b>"one"
two
true
END
}

test_long_trace_is_binned_into_a_small_page() {
    awk 'BEGIN { for (t = 0; t < 2e8; t += 1000) {
                     printf "1:1:1:1:1:%d:%d:1\n", t, t + (t < 1e8 ? 750 : 250)
                     if (t % 5000 == 0) printf "3:1:1:1:1:%d:%d:1:1:2:1:%d:%d:1:1\n", t, t, t + 9, t + 9
                     if (t == 0) print "1:1:1:2:1:0:150000000:2"
                     printf "1:1:1:1:1:%d:%d:2\n", t + (t < 1e8 ? 750 : 250), t + 1000 } }' | piped_prv 2
    printf 'STATES\n1 red\n2 blue\n\nSTATES_COLOR\n1 {255,0,0}\n2 {0,0,255}\n' >t.pcf
    run 0 paraver2paje t.prv -O page.html --jobs 1
    [ "$(wc -c <page.html)" -lt 300000 ] || fail "$(wc -c <page.html) bytes"
    run 0 paraver2paje "$PWD/t.prv" --format html --jobs 3
    cmp page.html out
    browse page.html <<'END'
say(texts("#chart-notes"));
for (const x of [0.25, 0.9]) say(hover("#plot", x, 0.25).replace(/(\d+)[.\d]* %/g, (text, share) => Math.round(share / 25) + "/4").split("|").slice(2));
say(pixel("#states", 0.25, 0.25), pixel("#states", 0.9, 0.25), hover("#plot", 0.5, 0.75));
say(hover("#cells", 0.75, 0.25));
END
    said <<'END'
In 1 of 2 rows, states are shown as shares of bins of 16.38 µs; a report on a shorter window has the states themselves. There are too many arrows to draw; a report on a shorter window has them.
3/4 red,1/4 blue
3/4 blue,1/4 red
255,0,0,255 0,0,255,255 blue|rank1|150 ms, from 0 to 0.15 s
rank0 → rank1|40,000 messages, 39.06 KiB
END
}

test_wide_trace_says_what_it_leaves_out() {
    seq 1200 | awk '{ print "1:1:1:" $1 ":1:0:" 1000 + $1 ":" $1; print "3:1:1:" $1 ":1:0:0:1:1:1200:1:9:9:1:1" }' | piped_prv 1200
    run 0 paraver2paje t.prv -O page.html
    browse page.html <<'END'
say(texts("#chart-notes"), texts("#table-notes"), texts("#matrix-notes"));
one("#tall").click();
say(all("#labels div").length, texts("#labels div:last-child"), all("#table tbody tr").length);
say(hover("#cells", 0.999, 0), texts("#balance td"));
END
    said <<'END'
400 of 1,200 timelines are drawn, from one rank in 3; --ranks selects others. Not listed: 200 more, with less exclusive time; --match selects names. Senders are rows and receivers are columns. Each stands for up to 16 ranks.
400 rank1197 1000
rank0 to rank15 → rank1184 to rank1199|16 messages, 16 B outside MPI|1.001 µs|rank0|1.601 µs|2.2 µs|rank1199|37.5 %
END
}

test_side_tracks_and_flaws_are_shown() {
    small_trace
    printf '2:1:1:2:1:600:50000001:1\n2:1:1:2:1:700:50000001:0\n3:1:1:2:1:900:900:1:1:1:1:800:800:1:1\nbad\n' >>t.prv
    printf '\nEVENT_TYPE\n9 50000001 MPI Point-to-point\nVALUES\n0 Outside MPI\n1 MPI_Recv\n' >>t.pcf
    run 1 paraver2paje "$PWD/t.prv" --format html
    lacks out "$PWD"
    browse out <<'END'
say(all("#labels div").length, texts("#chart-notes"));
set("#type", "MPI", "change");
say(all("#labels div").length, texts("#legend button"), hover("#plot", 0.65, 0.5).split("|")[0]);
say(texts("#flaws li"));
END
    same $'3 A red arrow arrives before it was sent.\n1 MPI_Recv MPI_Recv' "$(head -n 2 said)"
    has said 'damage: t.prv: line 9'
    has said --fix-clocks
}

test_crowded_chart_opens_on_the_timelines() {
    run 0 paraver2paje "$FIXTURES/paraver/extrae-hybrid-halo/halo.prv" -O page.html
    browse page.html <<'END'
say(one("#type").value, all("#labels div").length, texts("#chart-notes"));
set("#type", "", "change");
say(all("#labels .side").length > 0, texts("#chart-notes") === "");
END
    said <<'END'
STATE 8 The menu has other state types.
true true
END
}

test_order_of_inputs_does_not_matter() {
    local files reversed
    mapfile -t files < <(printf '%s\n' "$FIXTURES"/tau/mpi-p2p/unmerged/*.trc)
    mapfile -t reversed < <(printf '%s\n' "${files[@]}" | tac)
    run 0 tau2paje "${files[@]}" -O page.html
    run 0 tau2paje "${reversed[@]}" --format html
    cmp page.html out
}

test_page_of_nothing_still_loads() {
    run 0 tau2paje "$(tau_trace mpi-p2p)" --no-states --no-links -O page.html
    browse page.html <<<'one("#zoom-in").click(); say(hover("#plot", 0.5, 0.01), all("#legend button:not([hidden])").length);'
    said <<<'rank0|no state 0'
}
